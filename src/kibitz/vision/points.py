"""Moves points between a very large photo as its owner has it, and the reduced picture that kibitz works on."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

from kibitz.rules.message import Json

# The keys of readings and proposals that hold points. Elsewhere, two numbers may be two axes or a board's size.
POINT_KEYS = frozenset(
    ("centre", "corners", "puzzle_corners", "from", "to", "spheres", "tokens", "leaves", "seals", "spot", "doubts")
)


def scaled(value: Any, factor: float) -> Any:
    """Every pair of numbers in the value is taken for a point."""
    if isinstance(value, BaseModel):
        return value.model_copy(update=scaled(dict(value), factor))
    if isinstance(value, dict):
        return {key: scaled(part, factor) for key, part in value.items()}
    if not isinstance(value, list | tuple):
        return value
    is_point = len(value) == 2 and all(isinstance(part, int | float) for part in value)
    return type(value)(part * factor if is_point else scaled(part, factor) for part in value)


def with_points_scaled(document: Json, factor: float) -> Json:
    """For a reading or a proposal."""

    def searched(value: Any) -> Any:
        if isinstance(value, dict):
            return with_points_scaled(value, factor)
        return list(map(searched, value)) if isinstance(value, list) else value

    if factor == 1:
        return document
    return {key: scaled(part, factor) if key in POINT_KEYS else searched(part) for key, part in document.items()}
