"""Matches: their logs, how they are set up, and who sits where."""
