"""A play as either kind of file gives it, and the score pad that it becomes."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from kibitz.inputs import tidy
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.match import Match
from kibitz.rules.match import Abandon, Action, Points, Resign
from kibitz.rules.message import Json, Message, Refusal
from kibitz.rules.pad import LAST_DATE, Describe, Finish, Score
from kibitz.scorebook.records import MAX_PLAYERS, Player, Record, Setup, Standing

MAX_PLAYS = 50_000  # in one file


@dataclass(frozen=True, slots=True)
class Seat:
    name: str | None  # None for a guest
    scores: tuple[Points | None, ...] = ()  # by round
    winner: bool = False
    team: str | None = None
    resigned: bool = False


@dataclass(frozen=True, slots=True)
class Play:
    id: str
    started_at: float
    options: Json  # a pad's, but for the teams
    seats: tuple[Seat, ...]
    seconds: float = 0
    note: str = ""
    abandoned: bool = False
    changes: tuple[Message, ...] = ()  # what did not fit as it was


@dataclass(frozen=True, slots=True)
class Found:
    """One of a file's plays, or else why it is left out."""

    label: Message  # by which the owner finds it in the file
    play: Play | Message


def id_for(key: str) -> str:
    """The same in every import, which is how a play is known again."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]


def seconds_since_1970(date: datetime) -> float:
    """A date without a time zone is local."""
    try:
        seconds = date.timestamp()
    except (OverflowError, OSError, ValueError) as error:
        raise Refusal("import_bad_date", date=str(date)) from error
    if not 0 <= seconds <= LAST_DATE:
        raise Refusal("import_bad_date", date=str(date))
    return seconds


def printable(text: str) -> str:
    """Without control characters, but for line breaks and tabs."""
    lines = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    return "".join(one for one in lines if one in "\n\t" or unicodedata.category(one) not in ("Cc", "Cs")).strip()


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def one_line(text: str, length: int) -> str:
    return shortened(tidy(printable(text)), length)


def _person_id(name: str) -> str:
    """For someone whom the scorebook does not know by that name."""
    return id_for(f"person {name.casefold()}")


def as_record(play: Play) -> Record:
    """The play is entered on a pad as people would, so that it has a log, and can be corrected like any other."""
    if not 1 <= len(play.seats) <= MAX_PLAYERS:
        raise Refusal("player_count", game="pad", least=1, most=MAX_PLAYERS)
    game, teams = game_named("pad"), [seat.team for seat in play.seats]
    given = game.options_beside(play.options | {"teams": teams if any(teams) else None})
    options = game.options(given, None).model_dump()
    players = tuple(Player(person=seat.name and _person_id(seat.name), name=seat.name) for seat in play.seats)
    setup = Setup(game=game.name, players=players, options=options, parallel=True)
    match = Match(game, Record(id=play.id, started_at=play.started_at, setup=setup, standing=Standing()), _unsaved)
    match.t = play.seconds
    for action in _actions(play):
        if not (isinstance(action, Resign) and match.state.over):
            match.do(action)
    return match.record


def _actions(play: Play) -> Iterator[Action]:
    if play.note:
        yield Describe(note=play.note)
    yield from _scores(play)
    yield from (Resign(number) for number, seat in enumerate(play.seats) if seat.resigned)
    winners = tuple(number for number, seat in enumerate(play.seats) if seat.winner)
    yield Abandon() if play.abandoned else Finish(winners)


def _scores(play: Play) -> list[Score]:
    rounds = enumerate(zip(*(seat.scores for seat in play.seats), strict=True), 1)
    scores = [Score(seat, n, score) for n, row in rounds for seat, score in enumerate(row) if score is not None]
    if play.options.get("rows") or not scores:
        return scores
    # A pad grows round by round, so a round without scores holds a 0 until the later ones are there.
    empty = sorted(set(range(1, scores[-1].round)) - {score.round for score in scores})
    entered = sorted([*scores, *(Score(0, number, 0) for number in empty)], key=lambda score: score.round)
    return [*entered, *(Score(0, number, None) for number in empty)]


def _unsaved(record: Record) -> None:
    """The importer saves it when it is complete."""
