"""The results database: who handed in what for which assignment, how it was judged, and what was decided."""
