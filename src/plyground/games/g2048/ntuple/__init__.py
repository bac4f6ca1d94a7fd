"""N-tuple networks: their values, files, training and agent."""
