"""Holds only `cluster.remote.version`, which every release must keep at this path."""
