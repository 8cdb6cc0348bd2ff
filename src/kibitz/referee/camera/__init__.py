"""From frames to proposed actions: the feed, the watch, and the editions that they read with."""
