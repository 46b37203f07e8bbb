"""The fork server: a small process that starts, monitors and cleans up after one program at a time.

The larger the server, the more time and memory are measured for each child that it forks. So these modules import
almost nothing, not even `typing`.
"""
