"""The searches that 2048's agents share, each written once for any board and value."""
