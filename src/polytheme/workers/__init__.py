"""All the code that uses Dask. Dask itself is imported only once a caller has asked for it."""
