args: [words.txt, be]
