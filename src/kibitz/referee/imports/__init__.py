"""Plays from elsewhere: BG Stats' export, and kibitz's own CSV."""
