"""A table whose readings are made up: four places around the middle of a 1600×1200 picture."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from kibitz.referee.ports import Edge
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import say
from kibitz.vision.leaves.card import as_rows
from kibitz.vision.leaves.reading import Leaf, Leaves, LeavesReading
from kibitz.vision.taught_card import SeenCard

KINDS = ("r", "y", "g", "b")
SIZE, PITCH, MIDDLE = (1600, 1200), 90, (800, 600)
PLACES = SOUTH, WEST, NORTH, EAST = (800, 980), (320, 600), (800, 220), (1280, 600)
FRAME = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)

PATTERN = "rygb rrgg bybr gbyy"
NEAR_MISS = "rygb rggr bybr gbyy"
NEXT_PATTERN = "bbrr yggy rybg ggbr"


def leaves(rows, at, pitch=PITCH):
    """A `?` is a leaf that could be any kind, a `.` one that is not seen, and a capital one that may be no leaf."""
    letters = rows.split()
    kinds = tuple(tuple(KINDS if letter in "?." else (letter.lower(),) for letter in row) for row in letters)

    def point(column, row):
        return at[0] + (column - 1.5) * pitch, at[1] + (row - 1.5) * pitch

    seen = {
        (r, c): Leaf(point(c, r), kinds[r][c], sure=not letters[r][c].isupper())
        for r, c in np.ndindex(4, 4)
        if letters[r][c] != "."
    }
    return Leaves(kinds, (point(-0.5, -0.5), point(3.5, -0.5), point(3.5, 3.5), point(-0.5, 3.5)), at, seen)


def card(at, degrees=0):
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) * PITCH / 2 * np.exp(1j * np.radians(degrees))
    return tuple(Leaf((at[0] + z.real, at[1] + z.imag), (kind,)) for z, kind in zip(corners, KINDS, strict=True))


def heap(at):
    return sum(
        (card((at[0] + dx, at[1] + dy), turn) for dx, dy, turn in ((-160, 20, 20), (0, -30, 50), (160, 10, 75))), ()
    )


def arm(at):
    return tuple((at[0] + dx, at[1] + dy) for dx, dy in ((-70, -70), (70, -70), (70, 70), (-70, 70)))


def reading(pattern=None, layouts=(), arms=(), **more):
    """`layouts` are pairs of rows and place. With no pattern, the middle is empty unless an arm is there."""
    shown = leaves(pattern, MIDDLE, PITCH / 2) if pattern else None
    found = tuple(leaves(rows, at) for rows, at in layouts)
    made = LeavesReading(
        status="ok" if shown else "empty",
        pattern=shown,
        in_play=shown and SeenCard(shown.corners, {"rows": as_rows(shown.rows)}, covered=MIDDLE in arms),
        layouts=found,
        arms=tuple(map(arm, arms)),
        frame_size=SIZE,
        pitch=(PITCH, PITCH),
        **more,
    )
    unsure = not all(one.certain for one in (shown, *found)) if shown else MIDDLE in arms
    return replace(made, status="unsure", doubt=say("leaves_pattern_hidden")) if unsure else made


class Game(VirtualTable):
    def __init__(self, places=PLACES, puzzle=None):
        facts = {"middle": [0.5, 0.5], "square": True, "puzzle": puzzle, "kinds": dict.fromkeys(KINDS)}
        super().__init__(SimpleNamespace(game="leaves", name="Made up", reader=SimpleNamespace(facts=lambda: facts)))
        players = [{"name": name, "place": place} for name, place in zip("SWNE", places, strict=False)]
        assert self.command({"do": "start", "game": "leaves", "players": players}) is None

    def wait(self, seconds):
        self.advance(self.now + seconds)

    def see(self, *args, seconds=1.0, **kwargs):
        self.sight(FRAME, reading(*args, **kwargs))
        self.wait(seconds)

    def do(self, do, **fields):
        """Returns the code of a refusal."""
        refused = self.command({"do": do, **fields})
        self.wait(0.05)
        return refused and refused.code

    def stop(self, player):
        return self.do("stop", player=player)

    def tap(self, button):
        self.step(Edge(button, True, self.now))
        self.step(Edge(button, False, self.now))
        self.wait(1)

    @property
    def claims(self):
        return [(claim["player"], claim["correct"]) for claim in self.result()["claims"]]

    @property
    def waiting(self):
        return self.snapshot.waiting.code

    @property
    def asked(self):
        return self.waiting if self.snapshot.question else None

    @property
    def news(self):
        return [one.message.code for one in self.snapshot.news]
