"""Many machines: partitioned files, read, coded and written by Dask's workers."""
