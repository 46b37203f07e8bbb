"""Shows results to people and to programs. Nothing here computes them."""
