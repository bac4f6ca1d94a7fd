"""Othello. A disc must outflank a line of the other side's discs, which then change colour.

A side with no move passes, and the game ends when neither can move. Empty cells then go to the
winner. Black is X, and moves first.

       a b c d e f g h
    1  0 1 2 3 4 5 6 7       A board is two 64-bit sets, of the mover's discs and of the other's.
    2  8 9 . . . . . .       A move is its cell's number, or 64 for a pass.
    4  . . . O X . . .
    5  . . . X O . . .
    8  . . . . . . . 63
"""
