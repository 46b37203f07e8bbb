"""Tools for problem setters: new, generate, verify, stress, audit and export. Nothing here prints."""
