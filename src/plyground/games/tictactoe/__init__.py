"""Tic-tac-toe. X and O mark cells in turn, X first, and three in a line win.

a1 b1 c1      0 1 2
a2 b2 c2      3 4 5      Each side's marks are nine bits, and a move is its cell's number.
a3 b3 c3      6 7 8
"""
