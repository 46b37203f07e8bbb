"""The judge's own format: a folder with problem.yaml."""
