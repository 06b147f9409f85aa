"""Spreads a run's matches over worker processes, on this machine or on a Dask cluster."""
