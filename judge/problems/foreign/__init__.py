"""Helpers shared by the code for other judges' formats."""
