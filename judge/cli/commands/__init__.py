"""One module a command, imported only when it is chosen. Each has `main(arguments)`."""
