"""The plain score pad, at the table or beside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Self, TypedDict

from pydantic import AfterValidator, Field, model_validator

from kibitz.inputs import Invalid, Model, Name, Title, bad_value, validated
from kibitz.referee.effects import News
from kibitz.referee.games.game import Game
from kibitz.referee.games.pad_recordings import recording_version
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.match import MAX_SCORE, Action, Points, Seat
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.rules.pad import MAX_ROUNDS, Describe, Finish, Pad, Score, exact_sum
from kibitz.scorebook.records import MAX_PLAYERS, Record

MAX_ROWS = 50  # that have names


def _as_target(target: float) -> Points:
    if target == 0:
        raise Invalid("value_target_zero")
    return exact_sum([target])


class PadOptions(Model):
    title: Title | None = None
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    highest_wins: bool = True
    target: Annotated[Points, Field(ge=-MAX_SCORE, le=MAX_SCORE), AfterValidator(_as_target)] | None = None
    rows: Annotated[list[Name], Field(max_length=MAX_ROWS)] | None = None
    no_points: bool = False
    cooperative: bool = False
    skip_blank: bool = False  # programs and stored pads that know nothing of it count on a blank being 0
    teams: Annotated[list[Name | None], Field(max_length=MAX_PLAYERS)] | None = None  # by seat

    @model_validator(mode="after")
    def _rows_or_rounds(self) -> Self:
        if self.rows and self.rounds:
            raise Invalid("value_rows_or_rounds")
        return self


class PadSheet(TypedDict):
    round: int
    leaders: tuple[Seat, ...]
    at_target: tuple[Seat, ...]


class PadGame(Game[Pad, PadOptions, None]):
    name = "pad"
    seats = range(1, MAX_PLAYERS + 1)
    actions = (Score, Finish, Describe)
    parallel = True

    def options(self, given: Json, facts: None) -> PadOptions:
        return validated(PadOptions, given)

    def options_beside(self, given: Json) -> Json:
        return {"skip_blank": True} | given

    def options_for(self, options: Json, seats: Sequence[Seat]) -> Json:
        teams = options.get("teams")
        return options | {"teams": [teams[seat] for seat in seats]} if teams else options

    def highest_wins(self, options: PadOptions) -> bool:
        return options.highest_wins

    def begin(self, seats: int, options: PadOptions) -> Pad:
        if options.teams and len(options.teams) != seats:
            raise bad_value("teams", say("value_team_for_each"))
        rows = [] if options.no_points else options.rows or []
        return Pad(
            seats=seats,
            highest_wins=options.highest_wins,
            last_round=len(rows) or options.rounds or MAX_ROUNDS,
            named_rows=bool(rows),
            rounds=((None,) * seats,) * len(rows),
            target=options.target,
            no_points=options.no_points,
            cooperative=options.cooperative,
            skip_blank=options.skip_blank,
            teams=tuple(team and team.casefold() for team in options.teams or ()),
        )

    def about(self, state: Pad) -> dict[str, int]:
        return {"round": len(state.rounds)}

    def sheet(self, state: Pad) -> PadSheet:
        return {"round": state.round, "leaders": state.leaders, "at_target": state.at_target}

    def points(self, state: Pad) -> list[list[Points | None]]:
        return [list(row) for row in state.rounds]

    def played_at(self, state: Pad) -> float | None:
        return state.played_at

    def note(self, state: Pad) -> str:
        return state.note

    def result(self, state: Pad, names: Sequence[str]) -> Json:
        return {"rounds": [dict(zip(names, row, strict=True)) for row in state.rounds]}

    def recording_version(self, record: Record) -> int:
        return recording_version(record)

    def announce(self, before: Pad, action: Action, after: Pad) -> list[News]:
        if isinstance(action, Describe):
            return [News(say("pad_described"))]
        if not isinstance(action, Score):
            return []
        if action.score is None:
            return [News(say("pad_blanked", player=action.player, round=action.round))]
        news = [News(say("pad_scored", player=action.player, score=exact_sum([action.score]), round=action.round))]
        if after.at_target and not (before.at_target or after.over):
            news.append(News(_target_reached(after)))
        return news

    def no_winner(self) -> Message:
        return say("pad_nobody_wins")

    def prompt(self, match: MatchSoFar[Pad]) -> Prompt:
        state = match.state
        if state.at_target:
            return Prompt(_target_reached(state))
        if state.no_points or state.round > state.last_round:
            return Prompt(say("pad_say_who_won"))
        return Prompt(say("pad_enter", round=state.round))

    def checked(self, state: Pad, action: Action, withheld: Sequence[Action]) -> Action:
        """The rules take any decimal, since imported plays hold some. From a phone it is a slip of the finger."""
        if isinstance(action, Score) and action.score is not None and action.score % 0.5:
            raise Refusal("pad_halves_only")
        return action


def _target_reached(state: Pad) -> Message:
    return say("pad_target_reached", players=list(state.at_target), target=state.target)
