"""A camera referee for real tabletop games. Every module is private; see docs/compatibility.md."""
