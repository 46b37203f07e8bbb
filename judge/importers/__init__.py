"""Works out who handed in what, from files, folders and zips as they really come."""
