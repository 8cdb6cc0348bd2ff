"""A frame with its reading, and what it was read for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic

from kibitz.vision.photo import Image
from kibitz.vision.reading import R


@dataclass(frozen=True)
class Aim:
    """What the camera's frames are to be read for."""

    match: str
    edition: str  # its id
    hash: str = field(default="", compare=False)  # a new one changes the reader, and leaves the frames and the watch


@dataclass(frozen=True)
class Sighting(Generic[R]):
    at: float
    frame: Image
    reading: R
    aim: Aim | None = None
