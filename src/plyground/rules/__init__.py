"""What any game is: its protocols, its board for kernels, its text, and users' own games."""
