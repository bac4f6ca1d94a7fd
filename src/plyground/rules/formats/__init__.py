"""Files of played games, as other programs and people write them."""
