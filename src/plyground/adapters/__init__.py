"""Other libraries: Gymnasium, PettingZoo, OpenSpiel and Dask."""
