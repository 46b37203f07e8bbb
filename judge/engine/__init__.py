"""Where jobs run. Nothing here decides a verdict."""
