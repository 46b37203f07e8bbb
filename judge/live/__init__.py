"""A live contest without its HTTP: it takes submissions, judges them, and answers each viewer."""
