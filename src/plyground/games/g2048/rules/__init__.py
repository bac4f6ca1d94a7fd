"""The rules of 2048 and its notation, for Python and for kernels."""
