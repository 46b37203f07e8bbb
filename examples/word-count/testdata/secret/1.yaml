args: [words.txt, no]
