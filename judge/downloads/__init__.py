"""Finds each file's author and problem in the files, folders and zips that students submitted."""
