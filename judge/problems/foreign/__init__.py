"""What the readers of Polygon, Hydro, Luogu and bare folders share."""
