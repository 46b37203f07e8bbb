"""See `remote.version`."""
