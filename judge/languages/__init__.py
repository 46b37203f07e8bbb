"""Languages, which are data, and the programs written in them."""
