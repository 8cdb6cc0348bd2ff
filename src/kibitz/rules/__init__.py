"""The games as pure values: `state.after(action)` gives the next state or raises a Refusal."""

# Those that come with a reader in vision/ and artwork in simulator/. The referee has its own list, which may be longer.
GAMES = ("reflection", "leaves", "mirror")
