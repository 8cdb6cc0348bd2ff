"""Refereeing Mirror, Mirror."""
