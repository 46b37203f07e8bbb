"""Reports on graded submissions. A file report is yielded in pieces, and the caller writes it."""
