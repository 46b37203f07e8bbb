"""What the commands are built on: options, the engine and the cache, and a package made ready to judge."""
