"""What the commands do. Nothing here prints or exits."""
