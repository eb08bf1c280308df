"""Several machines and several builds: a Dask cluster, and the matrix."""
