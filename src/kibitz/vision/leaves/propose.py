"""Finds in a teaching photo what the owner would otherwise tap."""

from __future__ import annotations

from kibitz.rules.message import Json
from kibitz.vision.photo import Image


def propose(photo: Image, known: Json) -> Json:
    return {}
