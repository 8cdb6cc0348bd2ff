"""Mirror, Mirror: the board, its moves, and the match."""
