"""What one frame shows of a game of Mirror, Mirror."""

from __future__ import annotations

from dataclasses import dataclass, field

from kibitz.rules.message import Json
from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.changes import ClearView
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.seals import Shown
from kibitz.vision.photo import Quad
from kibitz.vision.reading import Reading


@dataclass(frozen=True, kw_only=True)
class MirrorReading(Reading):
    """An unsure reading still says what each square could hold, for the referee to weigh the legal moves against."""

    corners: Quad | None = None  # pixels, clockwise from the a-file's last rank
    squares: tuple[tuple[str, ...], ...] = ()  # last rank first; which of "g", "b" and "." it could be, likeliest first
    covered: bool = False  # a hand or an arm is over the board
    seal: str | None = None  # only when it certainly lies at the spot
    spot_clear: bool = False  # certainly nothing lies there
    last_pose: Pose | None = field(default=None, compare=False, repr=False)  # where the board lies, or was last seen
    last_engulfed: Array | None = field(default=None, compare=False, repr=False)  # [y, x], since the last clear view
    last_shown: Shown | None = field(default=None, compare=False, repr=False)
    last_clear: ClearView | None = field(default=None, compare=False, repr=False)

    @property
    def rows(self) -> list[str]:
        return ["".join(square[0] for square in row) for row in self.squares]

    def findings(self) -> Json:
        return {"rows": self.rows, "seal": self.seal}
