"""Refereeing Bunte Blätter."""
