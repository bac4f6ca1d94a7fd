"""What a network is shown of any game: its numbers, their layout and their symmetries."""
