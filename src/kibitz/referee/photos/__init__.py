"""Photos from a phone in the hand: checked by themselves, or judged in a match."""
