"""Reads a problem's folder or zip, in any supported format, into a `Package`. It runs none of its programs."""
