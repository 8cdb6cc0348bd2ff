"""The benchmark: how often kibitz is right on tables that it has never seen, and how fast."""
