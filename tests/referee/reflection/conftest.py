from dataclasses import replace

import numpy as np
import pytest

from kibitz.referee.ports import Edge
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import say
from kibitz.rules.reflection.card import COLOURS
from kibitz.simulator.reflection.design import practice
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.taught_card import SeenCard

FRAME = np.zeros((400, 480, 3), np.uint8)
TOKENS = {"ann": "orange", "bob": "purple", "cy": "black"}


def in_frame(point):
    return 400 * point[0], 400 * point[1]


class Game:
    """A match of three under a camera whose readings are made up. Cards are named by their number in the pack."""

    def __init__(self, edition, book=None, **options):
        self.table = VirtualTable(edition, book)
        players = [{"name": name, "token": token} for name, token in TOKENS.items()]
        if self.table.referee.table.match is None:
            assert (
                self.table.command({"do": "start", "game": "reflection", "players": players, "options": options})
                is None
            )

    @staticmethod
    def card(number):
        return practice().card(number)

    @staticmethod
    def content(card):
        """As a phone sends it."""
        axes = [{"number": a.number, "from": in_frame(a.start), "to": in_frame(a.end)} for a in card.axes]
        spheres = {colour: [in_frame(s.centre) for s in card.spheres if s.colour == colour] for colour in COLOURS}
        return {"axes": axes, "spheres": spheres}

    def confirm(self, card):
        table = self.table.referee.table
        table.carry_out(table.watch.card_confirmed(self.in_play.taught("reflection", self.content(card))))
        self.wait(1)

    @property
    def in_play(self):
        return self.table.referee.table.watch.card_in_play()

    def see(self, card, seconds=1, *, hand=False, shift=0, strays=None, unsure=None, **axes):
        """`unsure` holds further fields of the reading."""
        whole = self.card(card) if isinstance(card, int) else card
        corners = ((shift, 0), (shift + 400, 0), (shift + 400, 400), (shift, 400))
        reading = ReflectionReading(
            status="ok",
            corners=corners,
            guess=whole,
            overlaid=hand,
            in_play=SeenCard(corners, self.content(whole), covered=hand or bool(axes)),
            card=None if hand else whole,
            spheres=whole.spheres[:5] if hand else whole.spheres,
            tokens={TOKENS[name]: axis for name, axis in axes.items()},
            strays={TOKENS[name]: near for name, near in (strays or {}).items()},
        )
        if hand or strays or unsure:
            reading = replace(reading, status="unsure", doubt=say("reflection_covered", number=1), **(unsure or {}))
        self.show(reading, seconds)

    def see_nothing(self, seconds=1):
        self.show(ReflectionReading(status="empty"), seconds)

    def show(self, reading, seconds):
        self.table.sight(FRAME, reading)
        self.wait(seconds)

    def wait(self, seconds):
        self.table.advance(self.table.now + seconds)

    def press(self, button):
        for down in (True, False):
            self.table.step(Edge(button, down, self.table.now))
        self.wait(1)

    def side(self, player, side="left"):
        return self.table.command({"do": "side", "player": player, "side": side})

    def play_round(self, card):
        self.see(card)
        self.see(card, ann=1, bob=2, cy=3)
        assert [self.side(player) for player in TOKENS] == [None] * 3

    @property
    def waiting(self):
        return self.table.snapshot.waiting.code

    @property
    def placed(self):
        return [[(turn["player"], turn["axis"]) for turn in turns] for turns in self.table.result()["rounds"]]

    @property
    def cards(self):
        return [one.card for one in self.table.referee.table.match.state.rounds]


@pytest.fixture
def start(practice_edition):
    return lambda **options: Game(practice_edition("reflection"), **options)


@pytest.fixture
def game(start):
    return start()
