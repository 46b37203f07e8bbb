"""Judges on a Dask cluster. All but `address` is imported only when a cluster is named."""
