"""The taught leaves, and which of them a spot can be. Costs are squared deviations, in units of the usual one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.leaves.spots import HARMONICS, Array, Spots, log_levels

GAMMA = 2.2
DARK_LEVEL = 30  # added before logarithms, so that noise in a leaf's darkest channel counts for little
# Brightness, red against green, and both against blue; from BGR.
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [-1, 0.5, 0.5]], np.float32)
# Gloss adds the lamp's own light to leaf and stock alike: shares of the brightest ink, and what it costs to assume them.
VEILS = np.array([-0.012, 0, 0.012, 0.03, 0.06, 0.11, 0.2, 0.35, 0.6, 1], np.float32)
VEIL_COSTS = np.array([0.5, 0, 0.2, 0.6, 1.2, 2, 3, 4, 5, 6], np.float32)

# The usual deviations, in the logarithms of OPPONENTS:
LEAF_SCATTER = np.array([0.05, 0.045, 0.06], np.float32)  # among leaves of a kind under one light
LIGHT_SCATTER = np.array([0.10, 0.06, 0.10], np.float32)  # of all leaves together, as when the stock is overexposed

SHAPE_SCATTER = np.array([0.045, 0.025, 0.022, 0.022, 0.02, 0.018, 0.015, 0.015])  # foreshortening adds to the first
# What becomes of each harmonic in a picture that is sharper or softer than the taught one.
SHARPNESS = np.exp(np.outer([0.012, 0.006, 0, -0.01, -0.025], np.arange(HARMONICS.start, HARMONICS.stop) ** 2))
MAX_SHAPE_COST = 14  # a finger or a card may cut into a leaf, so its outline alone never rules a kind out

MARGIN = 9  # a kind that costs this much more than the best is ruled out
MAX_COLOUR_COST = 30  # beyond this it is no taught leaf


@dataclass(frozen=True)
class Palette:
    names: tuple[str, ...]
    colours: Array  # BGR, a row for each kind
    shapes: Array
    stock: Array  # BGR, under the same light as the colours

    @property
    def contrasts(self) -> Array:
        return np.asarray(log_levels(self.colours) - log_levels(self.stock))

    def resemblance(self, spots: Spots) -> Array:
        """The cost of each spot as each kind, on its own and in any light."""
        scatter = np.hypot(LEAF_SCATTER, LIGHT_SCATTER)
        return np.asarray(_colour_costs(self._deviations(spots), scatter).min(0) + self._shape_costs(spots))

    def separation(self, kind: int, other: int) -> float:
        """The cost of taking a perfect leaf of one kind for the other."""
        one = np.ones(1)
        leaf = Spots(one, one, self.colours[[kind]], self.stock[None], self.shapes[[kind]], one)
        return float((_colour_costs(self._deviations(leaf), LEAF_SCATTER).min(0) + self._shape_costs(leaf))[0, other])

    def candidates(self, spots: Spots) -> list[tuple[str, ...]]:
        """What each of the spots, which lie under one light, could be: the likeliest kind first.

        Each way of naming one spot suggests a light. A kind is ruled out only if no such light makes it fit, so
        that a card of red and orange leaves is not taken for one of orange and yellow.
        """
        if not len(spots):
            return []
        deviations, shape = self._deviations(spots), self._shape_costs(spots)
        lights = self._lights(deviations, shape)
        colour = _colour_costs(deviations[:, :, None] - lights[:, None, :, None, None], LEAF_SCATTER).min(0)
        costs = np.minimum(colour, MAX_COLOUR_COST) + shape  # light, spot, kind
        least = costs.min(2, keepdims=True)
        totals = least.sum((1, 2)) + ((lights.T / LIGHT_SCATTER) ** 2).sum(1)
        excess = (costs - least + (totals - totals.min())[:, None, None]).min(0)
        order = excess.argsort(1, kind="stable")
        known = colour[totals.argmin(), np.arange(len(spots)), order[:, 0]] < MAX_COLOUR_COST
        return [
            tuple(self.names[kind] for kind in kinds if more[kind] < MARGIN or not fits)
            for kinds, more, fits in zip(order, excess, known, strict=True)
        ]

    def _lights(self, deviations: Array, shape: Array) -> Array:
        """Shifts in colour that all spots may share; the channel is the first axis."""
        loose = _colour_costs(deviations, np.hypot(LEAF_SCATTER, LIGHT_SCATTER))
        spot, kind = np.nonzero(loose.min(0) < MAX_COLOUR_COST)
        plain = deviations[:, loose.argmin(0), np.arange(len(shape))[:, None], np.arange(len(self.names))]
        lights = np.column_stack([np.zeros(3, np.float32), plain[:, spot, kind]])
        costs = _colour_costs(plain[:, None] - lights[..., None, None], LEAF_SCATTER) + shape
        agreeing = costs.min(2) < MAX_COLOUR_COST
        shifts = plain[:, np.arange(len(shape)), costs.argmin(2)]
        means = (shifts * agreeing).sum(2) / (agreeing.sum(1) + ((LEAF_SCATTER / LIGHT_SCATTER) ** 2)[:, None])
        return np.unique(np.column_stack([lights[:, 0], means]).round(2), axis=1).astype(np.float32)

    def _deviations(self, spots: Spots) -> Array:
        """Seen less expected colour by channel, veil, spot and kind, once the stock has divided out the light."""
        inks, stock = self.colours**GAMMA, self.stock**GAMMA
        veils = np.maximum(VEILS * max(inks.max(), stock.max()), -stock.min() / 2)[:, None, None]
        expected = (np.maximum(inks + veils, 0) / (stock + veils)) ** (1 / GAMMA)
        seen = spots.colour / np.maximum(spots.stock, 1)
        exposed = self.stock * 240 / max(self.colours.max(), self.stock.max())
        seen, expected = (np.log(ratio * exposed + DARK_LEVEL) @ OPPONENTS.T for ratio in (seen, expected))
        return np.asarray(seen.T[:, None, :, None] - expected.transpose(2, 0, 1)[:, :, None], np.float32)

    def _shape_costs(self, spots: Spots) -> Array:
        costs = (((spots.shape[:, None, None] - self.shapes * SHARPNESS[:, None]) / SHAPE_SCATTER) ** 2).sum(3).min(1)
        return np.asarray(MAX_SHAPE_COST * np.tanh(costs / MAX_SHAPE_COST), np.float32)


def _colour_costs(deviations: Array, scatter: Array) -> Array:
    return np.asarray(np.einsum("c...,c...,c->...", deviations, deviations, scatter**-2))
