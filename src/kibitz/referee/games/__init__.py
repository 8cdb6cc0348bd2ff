"""The games as the referee sees them. Each is one `Game`, listed in `registry.py`."""
