"""Trains the network that judges the squares of Mirror, Mirror. See docs/training.md.

Its examples are drawn straight into the view from above, which is much faster than the simulator's photos.
Lengths are in squares, and light is linear unless it is in grey levels.
"""

from kibitz.vision.mirror.pose import SQUARE_PX

SIDE = 7  # squares of an example's board
VIEW_PX = (SIDE + 1) * SQUARE_PX
