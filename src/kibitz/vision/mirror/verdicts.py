"""What each square of the board could hold."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.base.geometry import Array

CONTENTS = "gb."
VACANT = CONTENTS.index(".")


@dataclass(frozen=True, eq=False)
class Verdicts:
    possible: Array  # [content, y, x]
    likeliest: Array  # [y, x]: an index into the contents

    @property
    def doubtful(self) -> Array:
        return np.asarray(self.possible.sum(axis=0) > 1)

    @property
    def standing(self) -> Array:
        """[side, y, x]: where a piece of that side certainly stands."""
        return np.asarray(self.possible[:VACANT] & ~self.doubtful)

    def allowing(self, hidden: Array) -> Verdicts:
        """Anything may be on the hidden squares."""
        return Verdicts(self.possible | hidden, self.likeliest)

    def spelt(self) -> tuple[tuple[str, ...], ...]:
        def square(possible: list[bool], first: int) -> str:
            return CONTENTS[first] + "".join(one for at, one in enumerate(CONTENTS) if possible[at] and at != first)

        rows = zip(self.possible.transpose(1, 2, 0).tolist(), self.likeliest.tolist(), strict=True)
        return tuple(tuple(map(square, *row)) for row in rows)
