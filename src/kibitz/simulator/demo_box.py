"""Between matches, the demo lays out a box's cards, so that a visitor can try to teach them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from kibitz.rules import GAMES
from kibitz.rules.message import Message, say
from kibitz.simulator.simulation import scenery_of
from kibitz.simulator.table import SimulatedTable, practice_table
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import Image

FACES = 12  # enough for a match of either game, and quick to learn
PUT_AWAY = "put-away"


def boxed_table(game: str) -> SimulatedTable:
    """The practice kit, with a finite deck where the game has cards."""
    table = practice_table(game)
    return table.with_deck(FACES) if scenery_of(game).deck else table


@cache
def _photos(game: str) -> list[Photo]:
    return list(dict.fromkeys(card["photo"] for card in boxed_table(game).deck()["cards"]))


@dataclass(frozen=True)
class Spread:
    game: str
    number: int = 0  # after the box's last spread comes its first again

    def frame(self) -> Image:
        photos = _photos(self.game)
        return photos[self.number % len(photos)].decoded()


def box_gestures(lying: Spread | None) -> dict[str, tuple[Message, Spread | None]]:
    """Each gesture's label, and what lies on the table after it."""
    if lying:
        following = Spread(lying.game, lying.number + 1)
        return {"next-cards": (say("demo_next_cards"), following), PUT_AWAY: (say("demo_put_away"), None)}
    games = (game for game in GAMES if scenery_of(game).deck)
    return {f"lay-out-{game}": (say("demo_lay_out", game=game), Spread(game)) for game in games}
