"""Looks for flaws in a checker, and for mistakes that the tests would let through."""
