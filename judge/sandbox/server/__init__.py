"""The fork server: a small process that starts, watches and cleans up after one program at a time.

A forked child is charged for its parent's size in both time and memory, so these modules import almost nothing,
not even `typing`.
"""
