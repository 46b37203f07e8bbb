"""The files that take marks and letters back to Moodle and Canvas."""
