"""`judge api`: the HTTP API of Judge0 1.13.1, and one route of our own."""
