"""Teaching an edition; a frame in, a reading out. No clock, no device, no match."""
