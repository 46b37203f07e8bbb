"""Packages from Polygon, where Codeforces problems are made."""
