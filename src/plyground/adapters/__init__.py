"""Other programs as players."""
