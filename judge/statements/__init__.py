"""A problem as contestants read it: `reading` makes a statement into safe HTML, and the rest lays it out."""
