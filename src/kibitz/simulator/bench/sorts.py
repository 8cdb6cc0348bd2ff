"""The sorts of edition that the benchmark measures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from kibitz.rules import GAMES
from kibitz.simulator.simulation import CARDS, scenery_of
from kibitz.simulator.table import SimulatedTable, random_table, wooden_table

BENCH_GAMES = (*GAMES, CARDS)
SETS = {  # whether its editions are illustrated, and whether their decks are learnt
    "plain": (False, False),
    "illustrated": (True, False),
    "plain-learnt": (False, True),
    "illustrated-learnt": (True, True),
    "wooden": (False, False),
}


@dataclass(frozen=True)
class Sort:
    game: str
    set: str = "plain"

    def __str__(self) -> str:
        return f"{self.game} {self.set}"

    @property
    def illustrated(self) -> bool:
        return SETS[self.set][0]

    @property
    def learnt(self) -> bool:
        return SETS[self.set][1]

    @property
    def wooden(self) -> bool:
        return self.set == "wooden"

    @property
    def has_cards(self) -> bool:
        return scenery_of(self.game).deck is not None

    @property
    def exists(self) -> bool:
        """A board has no deck to learn, and an edition of named pictures is nothing but its deck."""
        if self.wooden:
            return self.game == "mirror"
        return self.has_cards if self.learnt else self.game != CARDS

    def table(self, seed: int) -> SimulatedTable:
        table = wooden_table(seed) if self.wooden else random_table(self.game, seed, self.illustrated)
        return table.with_deck() if self.learnt else table


def sorts(games: Sequence[str], sets: Sequence[str]) -> list[Sort]:
    return [sort for game in games for name in sets if (sort := Sort(game, name)).exists]
