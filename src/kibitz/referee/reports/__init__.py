"""Reports of a wrong reading: the pictures that are held for them, and their zip."""
