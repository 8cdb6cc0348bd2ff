"""Reflection: what a card scores, and the match."""
