"""The games as pure values: `state.after(action)` gives the next state or raises a Refusal."""

GAMES = ("reflection", "leaves", "mirror")
