"""Names colours. Each is first divided by the card's own white, which takes out the lamp."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.light import tones

Name = TypeVar("Name", bound=str)

FLOOR = 0.1  # of white, added before the logarithm: a channel darker than this tells little
SHEENS = np.array([0, 0.15, 0.3, 0.45])  # of white: what a lamp's reflection may add to a surface
SHEEN_COST = 0.45  # distance for each unit of sheen, or else white in shade would pass for black in a sheen
UNEVEN = 1.2  # how much lighter paper can be under uneven light alone
SHADE = 0.2  # log brightness that shading and uneven light change at no cost
BRIGHTNESS_WEIGHT = 0.6  # against hue and saturation, which light changes less
FAR = 0.4  # distance beyond which a colour is none of the taught ones
MARGIN = 0.1  # distance by which the next colour must be farther than one and a half times the nearest
PALEST = 0.13  # the least tint that has a hue
SAME_HUE, OTHER_HUE = 26, 35  # degrees; a burnt channel or a sheen turns a hue
ALIKE = 0.18  # distance below which two taught colours cannot be told apart
SURFACE = np.array([0.5, 0.25, 0.2], np.float32)  # the most that each part of the tone varies over a grey thing


def tone(colours: Array) -> Array:
    """Brightness, warm against cool and magenta against green, for BGR colours in which white is 1."""
    lifted = colours + FLOOR
    return tones(cv2.log(lifted) if lifted.ndim == 3 and lifted.size else np.log(lifted))


def unlikeness(colours: Array, taught: Array, sheens: Array = SHEENS) -> Array:
    """How far each of `colours` is from the taught one, under whichever sheen suits best."""
    return _nearest_sheen(colours, _under(sheens, taught), sheens)


def _under(sheens: Array, taught: Array) -> Array:
    """[..., sheen]: tones."""
    return tone(np.hypot(taught[..., None, :], sheens[:, None]))


def _nearest_sheen(colours: Array, under_sheens: Array, sheens: Array) -> Array:
    gap = tone(colours)[..., None, :] - under_sheens
    gap[..., 0] = BRIGHTNESS_WEIGHT * np.maximum(np.abs(gap[..., 0]) - SHADE, 0)
    return np.asarray((lengths(gap) + SHEEN_COST * sheens).min(axis=-1))


def same_surface(colours: Array, colour: Array) -> Array:
    """Whether each of `colours` could be another part of a thing of that colour, shaded differently."""
    own = tone(colour)
    leeway = SURFACE * (1 + np.hypot(own[..., 1:2], own[..., 2:]))  # shine pales a strong colour the most
    return np.asarray(lengths((tone(colours) - own) / leeway) < 1)


def beyond_shadow(colours: Array, paper: Array) -> Array:
    """How far each colour is from any that a shadow could give the paper."""
    gap = tone(colours) - tone(paper)
    gap[..., 0] = np.maximum(gap[..., 0], 0)
    return lengths(gap)


def without_sheen(colour: Array, paper: Array, taught_paper: Array) -> Array:
    """Takes off the reflection that makes the paper beside it lighter than it was taught. Light adds as squares."""
    sheen = (paper**2 - (UNEVEN * taught_paper) ** 2).max(initial=0)
    return np.asarray(np.sqrt(np.maximum(colour**2 - sheen, 0)))


class Palette(Generic[Name]):
    def __init__(self, colours: Mapping[Name, Array]) -> None:
        self.colours = colours
        self._names, self._taught = list(colours), np.array(list(colours.values()))
        self._under_sheens = _under(SHEENS, self._taught)

    def names(self, colours: Array, with_sheen: bool = True) -> list[tuple[Name | None, float]]:
        """For each, the taught colour that is near and clearly the nearest, or None; and how near it is."""
        sheens = slice(None if with_sheen else 1)
        gaps = _nearest_sheen(colours[:, None], self._under_sheens[:, sheens], SHEENS[sheens])
        return [self._named(row) for row in gaps.tolist()]

    def nearest(self, colour: Array) -> Name:
        return self._names[int(unlikeness(colour, self._taught).argmin())]

    def in_even_light(self, colour: Array, tall: bool) -> Name | None:
        """For a thing in no shadow, which needs less of a margin. A tall one still shades itself."""
        gaps = unlikeness(colour, self._taught)
        best, second = np.sort(np.r_[gaps, np.inf])[:2]
        margin = max(MARGIN / 2, best if tall else 0)
        return self._names[int(gaps.argmin())] if best < 1.5 * ALIKE and second > best + margin else None

    def _named(self, gaps: list[float]) -> tuple[Name | None, float]:
        best, second, *_ = *sorted(gaps), np.inf
        return self._names[gaps.index(best)] if best <= FAR and second >= 1.5 * best + MARGIN else None, best

    def by_hue(self, colour: Array, paper: Array) -> Name | None:
        """A sheen pales a colour beyond recognition, but leaves its hue. The paper's own hue names nothing."""
        own, papers, *taught = tone(np.vstack([colour, paper, self._taught]))[:, 1:] @ (1, 1j)
        turns = np.abs(np.angle(np.array(taught) / (own + 1e-9), deg=True))
        best, second = np.sort(np.r_[turns, 180])[:2]
        tinted = min(abs(own), abs(own - papers)) > PALEST
        return (
            self._names[turns.argmin()] if tinted and best < SAME_HUE and second > max(OTHER_HUE, 2.2 * best) else None
        )

    def alike(self) -> tuple[Name, Name] | None:
        pairs = ((one, other) for one in self.colours for other in self.colours if one != other)
        return next((pair for pair in pairs if unlikeness(self.colours[pair[0]], self.colours[pair[1]]) < ALIKE), None)
