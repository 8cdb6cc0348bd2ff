"""The plain score pad at the table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, TypedDict

from pydantic import Field

from kibitz.inputs import Model, Name, validated
from kibitz.referee.effects import News
from kibitz.referee.games.game import Game
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.match import Action
from kibitz.rules.message import Json, say
from kibitz.rules.pad import MAX_ROUNDS, Finish, Pad, Score
from kibitz.scorebook.records import MAX_PLAYERS


class PadOptions(Model):
    title: Name | None = None
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    highest_wins: bool = True


class PadSheet(TypedDict):
    round: int


class PadGame(Game[Pad, PadOptions, None]):
    name = "pad"
    seats = range(1, MAX_PLAYERS + 1)
    actions = (Score, Finish)

    def options(self, given: Json, facts: None) -> PadOptions:
        return validated(PadOptions, given)

    def highest_wins(self, options: PadOptions) -> bool:
        return options.highest_wins

    def begin(self, seats: int, options: PadOptions) -> Pad:
        return Pad(seats=seats, highest_wins=options.highest_wins, last_round=options.rounds or MAX_ROUNDS)

    def about(self, state: Pad) -> dict[str, int]:
        return {"round": len(state.rounds)}

    def sheet(self, state: Pad) -> PadSheet:
        return {"round": state.round}

    def points(self, state: Pad) -> list[list[int | None]]:
        return [list(row) for row in state.rounds]

    def result(self, state: Pad, names: Sequence[str]) -> Json:
        return {"rounds": [dict(zip(names, row, strict=True)) for row in state.rounds]}

    def announce(self, before: Pad, action: Action, after: Pad) -> list[News]:
        if isinstance(action, Score):
            return [News(say("pad_scored", player=action.player, score=action.score, round=action.round))]
        return []

    def prompt(self, match: MatchSoFar[Pad]) -> Prompt:
        return Prompt(say("pad_enter", round=match.state.round))
