"""The results database and the cache. Nothing here decides a verdict, or which attempt counts."""
