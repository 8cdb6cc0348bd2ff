"""Turns readings and commands into actions, asks when unsure, and says what it is waiting for."""
