"""The taught leaves, and which of them a spot can be. Costs are squared deviations, in units of the usual one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kibitz.vision.base.geometry import Array, distances
from kibitz.vision.base.light import log_levels
from kibitz.vision.leaves.spots import HARMONICS, Spots
from kibitz.vision.quantiles import median

GAMMA = 2.2
DARK_LEVEL = 30  # added before logarithms, so that noise in a leaf's darkest channel counts for little
BURNT_LEVEL = 246  # above it a channel is at or near the end of its range
LUMA = np.array([0.114, 0.587, 0.299], np.float32)  # what JPEG keeps sharp, while it smears colour over an outline
# Brightness, red against green, and both against blue; from BGR.
OPPONENTS = np.array([LUMA, [0, -1, 1], [-1, 0.5, 0.5]], np.float32)
# Gloss adds the lamp's own light to leaf and stock alike: shares of the brightest ink, and the cost of each.
VEILS = np.array([-0.02, -0.01, 0, 0.012, 0.03, 0.06, 0.11, 0.2, 0.35, 0.6, 1, 2], np.float32)
VEIL_COSTS = np.array([1.5, 0.5, 0, 0.3, 1, 2, 3, 4, 5, 6, 7, 8], np.float32)
VEIL_NEIGHBOURS = 5  # leaves, itself included, under much the same veil
VEIL_SCATTER = 0.12  # of the logarithm of the contrast that the veil leaves them

# The usual deviations, in the logarithms of OPPONENTS:
LEAF_SCATTER = np.array([0.05, 0.045, 0.06], np.float32)  # among leaves of a kind under one light
LIGHT_SCATTER = np.array([0.10, 0.06, 0.10], np.float32)  # of all leaves together, as when the stock is overexposed
STOCK_NOISE = np.array([2, 3, 6], np.float32)  # levels by which one leaf's stock is mismeasured; much, if it is dark
LIGHT_STEP = 0.025  # lights that differ by less are one
FADING = 0.12  # share by which a leaf's hue is stronger or weaker than taught: a small leaf takes on the stock's

SHAPE_SCATTER = np.array([0.045, 0.025, 0.022, 0.022, 0.02, 0.018, 0.015, 0.015])  # foreshortening adds to the first
# What becomes of each harmonic in a picture that is sharper or softer than the taught one.
SHARPNESS = np.exp(np.outer([0.02, 0.012, 0.006, 0, -0.01, -0.025], np.arange(HARMONICS.start, HARMONICS.stop) ** 2))
MAX_SHAPE_COST = 14  # a finger or a card may cut into a leaf, so its outline alone never rules a kind out

MARGIN = 9  # a kind that costs this much more than the best is ruled out
MAX_COLOUR_COST = 30  # beyond this it is no taught leaf


@dataclass(frozen=True, eq=False)
class Palette:
    names: tuple[str, ...]
    colours: Array  # BGR, a row for each kind
    shapes: Array
    sizes: Array  # each kind's radius against their mean
    stock: Array  # BGR, under the same light as the colours

    @cached_property
    def contrasts(self) -> Array:
        return np.asarray(log_levels(self.colours) - log_levels(self.stock))

    def resemblance(self, spots: Spots) -> Array:
        """The cost of each spot as each kind, on its own and in any light."""
        scatter = np.hypot(np.hypot(LEAF_SCATTER, LIGHT_SCATTER), self._stock_scatter)
        return np.asarray(self._colour_costs(self._deviations(spots), scatter).min(0) + self._shape_costs(spots))

    def rated(self, spots: Spots) -> Spots:
        return replace(spots, costs=self.resemblance(spots))

    @cached_property
    def of_one_colour(self) -> Array:
        """[kind, kind]: whether colour alone might take a leaf of the one for the other."""
        count = len(self.names)
        none, stocks = np.zeros(count), np.tile(self.stock, (count, 1))
        perfect = Spots(none, none, self.colours, stocks, self.shapes, none, none)
        costs = self._colour_costs(self._deviations(perfect), LEAF_SCATTER)[VEIL_COSTS.argmin()]
        return np.asarray(np.minimum(costs, costs.T) < MARGIN)

    def candidates(self, spots: Spots, by_shape: bool = True) -> list[list[int]]:
        """The kinds that each of the spots, which lie under one light, could be: the likeliest first.

        Each way of naming one spot suggests a light. A kind is ruled out only if no such light makes it fit, so
        that a card of red and orange leaves is not taken for one of orange and yellow. Kinds of one colour are
        never told apart here: the rough outline is not good enough for that. A spot of no taught colour has none.
        """
        deviations, shape = self._deviations(under_one_lamp(spots)), self._shape_costs(spots) * by_shape
        light_scatter = np.hypot(LIGHT_SCATTER, self._stock_scatter)
        loose = self._colour_costs(deviations, np.hypot(LEAF_SCATTER, light_scatter))
        uneven = self._uneven_veil_costs(spots.at, (loose + shape).min(2).argmin(0))[..., None]
        lights = _lights(deviations, loose + uneven, shape, light_scatter)
        colour = self._colour_costs(deviations[:, :, None] - lights[:, None, :, None, None], LEAF_SCATTER)
        colour = (colour + uneven[:, None]).min(0)
        costs = np.minimum(colour, MAX_COLOUR_COST) + shape  # light, spot, kind
        least = costs.min(2, keepdims=True)
        totals = least.sum((1, 2)) + ((lights.T / light_scatter) ** 2).sum(1)
        excess = (costs - least + (totals - totals.min())[:, None, None]).min(0)
        # A clean outline of another kind always raises a doubt.
        named = np.take_along_axis(shape, excess.argmin(1, keepdims=True), 1)
        excess = np.where(named - shape > MARGIN, np.minimum(excess, MARGIN / 2), excess)
        order = excess.argsort(1, kind="stable")
        known = colour[totals.argmin(), np.arange(len(spots)), order[:, 0]] < MAX_COLOUR_COST
        possible = ((excess < MARGIN) & known[:, None]) @ self.of_one_colour
        return [kinds[open_[kinds]].tolist() for kinds, open_ in zip(order, possible, strict=True)]

    def _uneven_veil_costs(self, at: Array, veils: Array) -> Array:
        """By veil and spot, given each spot's likeliest veil. A veiled yellow may look green, but not on its own."""
        contrast, neighbours = self._veiled_contrasts, distances(at, at).argsort(1)[:, :VEIL_NEIGHBOURS]
        steps = (contrast[:, None] - median(contrast[veils][neighbours], axis=1)) / VEIL_SCATTER
        return np.asarray(np.minimum(steps**2, MARGIN), np.float32)

    def _deviations(self, spots: Spots) -> Array:
        """Seen less expected colour by channel, veil, spot and kind, once the stock has divided out the light."""
        stock = np.maximum(spots.stock, 1)
        deviations = self._opponents(spots.colour / stock).T[:, None, :, None] - self._expected[:, :, None]
        # A channel that is overexposed in the leaf may truly be any brighter.
        if (clipped := spots.colour > BURNT_LEVEL).any():
            burnt = np.flatnonzero(clipped.any(1))
            ceiling = np.where(clipped[burnt], spots.colour[burnt] / stock[burnt], np.inf)
            visible = self._opponents(np.minimum(self._ratios[:, None], ceiling[:, None]))
            deviations[:, :, burnt] += self._expected[:, :, None] - visible.transpose(3, 0, 1, 2)
        return np.asarray(deviations)

    def _opponents(self, ratios: Array) -> Array:
        """Of colours given as multiples of their stock."""
        levels = (ratios * self._exposed + DARK_LEVEL) / (self._exposed + DARK_LEVEL)
        return np.asarray(np.log(levels) @ OPPONENTS.T, np.float32)

    @cached_property
    def _exposed(self) -> Array:
        return np.asarray(self.stock * 240 / max(self.colours.max(), self.stock.max()))

    @cached_property
    def _ratios(self) -> Array:
        """Each kind as a multiple of the stock, by veil, kind and channel."""
        inks, stock = self.colours**GAMMA, self.stock**GAMMA
        veils = np.maximum(VEILS * max(inks.max(), stock.max()), -stock.min() / 2)[:, None, None]
        return np.asarray((np.maximum(inks + veils, 0) / (stock + veils)) ** (1 / GAMMA))

    @cached_property
    def _expected(self) -> Array:
        """By channel, veil and kind."""
        return self._opponents(self._ratios).transpose(2, 0, 1).copy()

    @cached_property
    def _veiled_contrasts(self) -> Array:
        """In logarithms, by veil."""
        return np.asarray(np.log(np.linalg.norm(self._expected, axis=0).mean(1)))

    @cached_property
    def _stock_scatter(self) -> Array:
        return np.asarray(STOCK_NOISE / (self.stock @ LUMA), np.float32)

    def _colour_costs(self, deviations: Array, scatter: Array) -> Array:
        """Keeps the axes after the channel: the first is the veil, and the last the kind."""
        between = (1,) * (deviations.ndim - 3)
        units = [deviations[channel] / scatter[channel] for channel in range(3)]
        red, blue = (FADING / scatter[one] * self._expected[one].reshape(len(VEILS), *between, -1) for one in (1, 2))
        faded = (units[1] * red + units[2] * blue) ** 2 / (1 + red**2 + blue**2)
        return np.asarray(sum(unit * unit for unit in units) - faded + VEIL_COSTS.reshape(-1, *between, 1))

    def _shape_costs(self, spots: Spots) -> Array:
        seen, (squares, expected) = spots.shape / SHAPE_SCATTER, self._expected_shapes
        costs = (squares - 2 * seen @ expected).min(0) + (seen**2).sum(1, keepdims=True)
        return np.asarray(MAX_SHAPE_COST * np.tanh(costs / MAX_SHAPE_COST), np.float32)

    @cached_property
    def _expected_shapes(self) -> tuple[Array, Array]:
        """By sharpness, harmonic and kind; and before that, summed in squares over the harmonics."""
        expected = (self.shapes * SHARPNESS[:, None] / SHAPE_SCATTER).transpose(0, 2, 1).copy()
        return (expected**2).sum(1, keepdims=True), expected


def _lights(deviations: Array, loose: Array, shape: Array, light_scatter: Array) -> Array:
    """Shifts in colour that all spots may share, channel first. `loose` are the colour costs with no such shift."""
    spots, kinds = np.arange(len(shape))[:, None], np.arange(shape.shape[1])
    unveiled = deviations[:, loose.argmin(0), spots, kinds]
    guesses = np.column_stack([np.zeros(3, np.float32), unveiled[:, loose.min(0) < MAX_COLOUR_COST]])
    costs = (((unveiled[:, None] - guesses[..., None, None]) / LEAF_SCATTER[:, None, None, None]) ** 2).sum(0) + shape
    agreeing = costs.min(2) < MAX_COLOUR_COST
    shifts = (unveiled[:, spots[:, 0], costs.argmin(2)] * agreeing).sum(2)
    means = shifts / (agreeing.sum(1) + ((LEAF_SCATTER / light_scatter) ** 2)[:, None])
    distinct = {(0.0, 0.0, 0.0), *map(tuple, ((means.T / LIGHT_STEP).round() * LIGHT_STEP).tolist())}
    return np.array(sorted(distinct), np.float32).T


def under_one_lamp(spots: Spots) -> Spots:
    """Gives all stock its common hue, the more the darker it is: a bright leaf's colour bleeds into dark stock."""
    brightness = np.maximum(spots.stock @ LUMA, 1)[:, None]
    common = median(spots.stock / brightness, axis=0) * brightness
    trust = 0.7 * (brightness / 255) ** 2
    return replace(spots, stock=common + trust * (spots.stock - common))
