"""Santorini, the base game, by Gordon Hamilton.

Player 1 places two workers, and then player 2. A turn moves a worker to a free neighbouring cell,
at most one level up and never onto a dome, and builds on a free neighbour of that. Moving up to
level 3 wins, with no build. A side with no move loses.

       A  B  C  D  E
    5  0  1  2  3  4        A board is 25-bit sets: each side's workers, and the cells that are at
    4  5  6  7  8  9        least 1, 2, 3 and 4 high. The fourth level is a dome.
    3 10 11 12 13 14
    2 15 16 17 18 19        A move is three cells of five bits each: from, to and build. In place
    1 20 21 22 23 24        of the build, 25 marks a win. A placement has 26 in place of from.
"""
