"""A problem as contestants read it: in a page, a PDF or a terminal."""
