"""Carries out a package's recipes, in the sandbox, to make a problem that is ready to judge."""
