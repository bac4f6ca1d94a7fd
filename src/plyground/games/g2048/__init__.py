"""2048, by Gabriele Cirulli.

A game starts with two tiles. A move slides every tile toward one wall. Equal neighbours merge,
starting at that wall and each at most once, and the score grows by every merged tile. A move must
change the board. A 2, or sometimes a 4, then appears in an empty cell chosen uniformly. The game
ends when no move is legal, or when the optional target tile is made.

    2 2 0 0                4 0 0 0
    0 4 4 4   -- left ->   8 4 0 0    +12
    0 0 0 0                0 0 0 0
    0 0 0 8                8 0 0 0

A cell holds a *rank*: 0 when empty, k for the tile 2**k. Cells are numbered row by row from the
top left.
"""
