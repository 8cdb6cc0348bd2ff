"""What the referee says: news, prompts, and their words in each language."""
