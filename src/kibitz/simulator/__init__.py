"""Our own artwork on a drawn table, for the demo, the kit, the benchmark and the tests."""
