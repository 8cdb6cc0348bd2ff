"""Commands from pages and recordings: parsed, permitted and carried out."""
