"""The judge inside another program: problems and sources as strings, and workers that stay warm."""
