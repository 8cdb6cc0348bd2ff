"""Refereeing Reflection."""
