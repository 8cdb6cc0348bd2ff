"""What all readers are built on. Nothing here knows a game.

A point is (x, y) in pixels, with whole numbers at the pixels' centres, and is the last axis of an array of points.
A picture is [y, x, blue-green-red]. A pose is the 3×3 homography from a straightened picture to a frame.
"""
