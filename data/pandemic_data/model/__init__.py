"""The game's nouns: the board, positions, moves, the entries of a log and what an entry caused."""
