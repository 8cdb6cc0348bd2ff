"""The plain score pad at the table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from kibitz.inputs import Model, Name, validated
from kibitz.referee.games.game import Game
from kibitz.referee.matches.match import Match
from kibitz.referee.texts.prompt import News, Prompt
from kibitz.rules.match import Action
from kibitz.rules.message import Json, say
from kibitz.rules.pad import MAX_ROUNDS, Finish, Pad, Score
from kibitz.scorebook.records import MAX_PLAYERS


class _Options(Model):
    title: Name | None = None
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    highest_wins: bool = True


class PadGame(Game[Pad]):
    seats = range(1, MAX_PLAYERS + 1)
    actions = (Score, Finish)

    def options(self, given: Json, facts: Json | None) -> Json:
        return validated(_Options, given).model_dump()

    def begin(self, seats: int, options: Json) -> Pad:
        return Pad(seats=seats, highest_wins=options["highest_wins"], last_round=options["rounds"] or MAX_ROUNDS)

    def about(self, state: Pad) -> dict[str, int]:
        return {"round": len(state.rounds)}

    def sheet(self, state: Pad) -> Json:
        return {"round": state.round}

    def points(self, state: Pad) -> list[list[int | None]]:
        return [list(row) for row in state.rounds]

    def result(self, state: Pad, names: Sequence[str]) -> Json:
        return {"rounds": [dict(zip(names, row, strict=True)) for row in state.rounds]}

    def announce(self, before: Pad, action: Action, after: Pad) -> list[News]:
        if isinstance(action, Score):
            return [News(say("pad_scored", player=action.player, score=action.score, round=action.round))]
        return []

    def prompt(self, match: Match[Pad]) -> Prompt:
        return Prompt(say("pad_enter", round=match.state.round))
