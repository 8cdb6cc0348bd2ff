"""How a view differs from the bare board, pixel by pixel. The maps that say so have half the view's size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths, size_of
from kibitz.vision.base.light import Light, brightness, fit_light, log_levels, tones
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.pose import SQUARE_PX
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

MAP_PX = SQUARE_PX // 2  # of a square, in the maps
CORNER_PX = [1, 2, MAP_PX - 3, MAP_PX - 2]  # rows and columns at which a piece leaves its square bare
TONE_MISFITS = (0.2, 0.1, 0.07)  # round by round, at which a pixel counts a quarter in fitting the camera's colours
SPREAD = np.array([0.3, 0.08, 0.08], np.float32)  # in tone, of one painted thing; its faces differ most in brightness
PALEST_PARTS = 0.05  # the share of the print from which the colour of the lamp is taken
LEAST_LIGHT = 0.92  # of the usual, that is taken to fall on a piece in the taught photo

MAP_SQUARES = (slice(MAP_PX // 2, -MAP_PX // 2),) * 2  # the part of a map that is not margin
_PALER = (0.75 * np.eye(3) + 0.25 / 3).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Marks:
    """The arrays are [y, x] over the maps."""

    views: tuple[Image, Image]  # the bare board's and this one, at their full size
    bare: Image  # the board's picture
    levels: Image  # what was seen, as the camera gave it
    found: Array  # the same in tones
    expected: Array  # the bare board's tones in that light
    gain: Array  # [y, x] over the squares: the light on each, against that in the board's picture
    veil: Array  # likewise, in grey levels
    response: Array  # the affine map from tones in that light to those that this camera gives

    @classmethod
    def between(cls, bare_view: Image, view: Image) -> Marks:
        bare, levels = halved(bare_view), halved(view)
        light = _light_at_corners(bare, levels)
        found, plain = soft_tones(levels), soft_tones(np.minimum(light.shining_on(bare), 255))
        response, rim = _cameras_colours(plain, found), len(CORNER_PX) // 2
        gain, veil = (halved(halved(one[rim:-rim, rim:-rim])) for one in (light.gain, light.veil))
        return cls((bare_view, view), bare, levels, found, cv2.transform(plain, response), gain, veil, response)

    @cached_property
    def difference(self) -> Array:
        return np.asarray(self.found - self.expected)

    @cached_property
    def usual_gain(self) -> Array:
        return ranked(self.gain.reshape(-1, 3), axis=0)

    @cached_property
    def gain_on_paper(self) -> Array:
        """[y, x]: tinted as on the print's palest parts, since cameras drain a strong colour's weak channel."""
        whites = flat(palest(self.bare))
        pale = whites >= ranked(whites.ravel(), 1 - PALEST_PARTS)
        expected = flat(self.bare) * self.gain[:, :, None] + self.veil[:, :, None]
        off = ranked(log_levels(flat(self.levels)[pale]) - log_levels(expected[pale]), axis=0)
        return np.asarray(self.gain * np.exp(off - off.mean()))

    def lit(self, colour: Array) -> Array:
        """[y, x]: the tones that a thing of this colour in the board's picture would have on each square."""
        levels = np.minimum(colour * self.gain + self.veil, 255).astype(np.float32)
        return cv2.transform(soft_tones(levels), self.response)

    def relit(self) -> Array:
        """[y, x, pixel]: each square's colours, as they would be in the light of the board's picture.

        A crowd of pieces shades the squares that it stands on, but not itself.
        """
        level = self.gain.mean(axis=2, keepdims=True)
        gain = self.gain * np.maximum(LEAST_LIGHT * ranked(level.ravel()) / level, 1)
        return np.asarray(np.maximum(flat(self.levels) - self.veil[:, :, None], 0) / gain[:, :, None])


def soft_tones(levels: Array) -> Array:
    """Of a picture that is made paler first: the weakest channel of a strong colour is mostly noise."""
    return tones(log_levels(cv2.transform(levels, _PALER)))


def in_spreads(colours: Array) -> Array:
    return np.asarray(soft_tones(colours[None].astype(np.float32))[0] / SPREAD)


def squares_of(values: Array) -> Array:
    """[y, x, row, column]: each square's pixels of a map."""
    board = values[MAP_SQUARES]
    return board.reshape(len(board) // MAP_PX, MAP_PX, -1, MAP_PX, *board.shape[2:]).swapaxes(1, 2)


def flat(values: Array) -> Array:
    """[y, x, pixel]: the same, with one axis for a square's pixels."""
    squares = squares_of(values)
    return squares.reshape(*squares.shape[:2], MAP_PX**2, *squares.shape[4:])


def spread_over(by_square: Array, picture: Array) -> Array:
    """Smoothly over a map or a view, and on over its margin."""
    (width, height), margin = size_of(picture), len(picture) // (len(by_square) + 1) // 2
    bordered = cv2.copyMakeBorder(by_square, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(bordered, (width + 2 * margin, height + 2 * margin))[margin:-margin, margin:-margin])


def palest(levels: Array) -> Array:
    """The weakest channel, which only white and glare make high."""
    blue, green, red = cv2.split(levels)
    return cv2.min(cv2.min(blue, green), red)


def _light_at_corners(known: Image, seen: Image) -> Light:
    """The light over the whole map. Pieces may cover half of the board, but not the corners of its squares."""

    def corners(levels: Image) -> Image:
        rows, columns = (
            np.add.outer(np.arange(MAP_PX // 2, side - MAP_PX, MAP_PX), CORNER_PX) for side in known.shape[:2]
        )
        return levels.take(rows.ravel(), axis=0).take(columns.ravel(), axis=1)

    def with_margin(cells: Array) -> Array:
        rim = len(CORNER_PX) // 2
        return cv2.copyMakeBorder(cv2.resize(cells, size_of(picture)), rim, rim, rim, rim, cv2.BORDER_REPLICATE)

    light = fit_light(picture := corners(known), corners(seen))
    # The edge of a shadow passes for a loss of contrast. A true sheen also makes its part brighter than the rest.
    whole_gain = light.gain / light.contrast[..., None]
    level = brightness(whole_gain)
    contrast = np.clip(light.contrast, np.minimum(ranked(level.ravel(), 0.3) / level, 1), 1)[..., None]
    veil = light.veil * (1 - contrast) / np.maximum(1 - light.contrast, 1e-3)[..., None]
    return Light(with_margin(whole_gain * contrast), with_margin(veil), with_margin(contrast))


def _cameras_colours(expected: Array, found: Array) -> Array:
    """Another lamp or exposure changes each colour of the print in its own way, but alike all over the board."""
    known, seen = (one[MAP_SQUARES][1::5, 1::3].reshape(-1, 3) for one in (expected, found))
    usual, misses = known.mean(axis=0), seen - known
    terms, change = np.c_[known - usual, np.ones(len(known), np.float32)], np.zeros((4, 3), np.float32)
    for limit in TONE_MISFITS:
        trust = 1 / (1 + (lengths(misses - terms @ change) / limit) ** 2) ** 2
        weighted = terms.T * trust
        stiffness = np.eye(4) * (trust.sum() * TONE_MISFITS[-1] ** 2 / 2 + 1e-6)
        change = np.linalg.solve(weighted @ terms + stiffness, weighted @ misses).astype(np.float32)
    return np.asarray(np.c_[np.eye(3) + change[:3].T, change[3] - usual @ change[:3]])
