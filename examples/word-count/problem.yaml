name: Word count
