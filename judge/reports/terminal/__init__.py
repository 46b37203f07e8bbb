"""Prints results in the terminal. Nothing here computes them."""
