"""The jobs of the command line as Python functions. Import them from `plyground`."""
