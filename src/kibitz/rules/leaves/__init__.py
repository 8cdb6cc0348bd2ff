"""Bunte Blätter: patterns, the race of claims, and the solver."""
