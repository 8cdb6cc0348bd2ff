"""Whether the camera gives a card, or a square of the board, enough pixels."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.device.checkup.finding import Finding
from kibitz.rules.message import say
from kibitz.vision.edition import Edition
from kibitz.vision.photo import Image, Quad


@dataclass(frozen=True)
class Need:
    """Pixels along the shorter side of a card or square. Below `good` the reader asks more; below `least`, mostly."""

    least: int
    good: int
    measure: Callable[[Any], float | None]  # from the game's reading


def _shorter_side(corners: Quad | None, across: int = 1, down: int = 1) -> float | None:
    if corners is None:
        return None
    return min(math.dist(corners[n], corners[n - 1]) / (across if n % 2 else down) for n in range(4))


def _square_side(reading: Any) -> float | None:
    return _shorter_side(reading.corners, len(reading.squares[0]), len(reading.squares)) if reading.squares else None


NEEDS = {
    "reflection": Need(150, 220, lambda reading: _shorter_side(reading.corners)),
    "leaves": Need(44, 70, lambda reading: _shorter_side(reading.pattern and reading.pattern.corners)),
    "mirror": Need(20, 40, _square_side),
}


def check_size(image: Image, editions: Sequence[Edition]) -> list[Finding]:
    """Only one game lies on the table, so the editions that are not seen are passed over."""
    if not editions:
        return [Finding("skipped", say("doctor_no_edition"))]
    findings = []
    for edition in editions:
        reading, need = edition.reader.read(image), NEEDS[edition.game]
        pixels = None if reading.status == "empty" else need.measure(reading)
        if pixels is None:
            continue
        values = {"edition": edition.name, "pixels": round(pixels)}
        if pixels >= need.good:
            findings.append(Finding("ok", say("doctor_size_ok", **values)))
        else:
            advice = say("doctor_too_small", **values, wanted=need.good, percent=round(100 * pixels / need.good))
            findings.append(Finding("fault" if pixels < need.least else "warning", advice))
        if reading.doubt:
            findings.append(Finding("warning", say("about_file", file=edition.name, cause=reading.doubt.as_json())))
    return findings or [Finding("warning", say("doctor_nothing_seen", editions=[one.name for one in editions]))]
