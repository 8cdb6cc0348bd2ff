"""What one match adds to the history: the few facts that it is searched by and that are summed up."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from kibitz.inputs import tidy
from kibitz.rules.match import Points, Seat
from kibitz.scorebook.records import Record, stands_for_any_game

# Measures are kept as whole thousandths, so that adding and taking away never leaves a rest.
UNIT = 1000
SCORE = "score"  # the figure that every game with points has
TOTAL = "total"  # a seat's total even after a resignation, where all of a game's matches compare

Status = Literal["unfinished", "abandoned", "finished"]


class Measure(NamedTuple):
    """What one seat has reached in one match, for one figure."""

    seat: Seat
    figure: str
    value: float
    out_of: float = 1


Measurer = Callable[[Record], Iterable[Measure]]  # gives a finished match's measures for its game's own figures


def no_measures(record: Record) -> Iterable[Measure]:
    return ()


class Seated(NamedTuple):
    """A seat that has a person."""

    seat: Seat
    person: str
    side: Seat  # the first seat of those who win or lose together
    won: bool
    resigned: bool
    merit: float | None  # the score, signed so that more is better; None where it does not compare


class Play(NamedTuple):
    title: str
    game: str
    played_at: float
    month: str
    status: Status
    parallel: bool
    won: bool  # by anyone
    words: str
    seats: list[Seated]
    measures: list[Measure]  # in thousandths

    @classmethod
    def from_json(cls, fields: list[Any]) -> Play:
        play = cls(*fields)
        return play._replace(seats=[Seated(*s) for s in play.seats], measures=[Measure(*m) for m in play.measures])


def play_of(record: Record, measure: Measurer) -> Play:
    standing, setup = record.standing, record.setup
    status: Status = "abandoned" if standing.abandoned else "finished" if standing.over else "unfinished"
    scores, sides = scores_of(record), sides_of(setup.options, len(setup.players))
    plays_alone = len(set(sides)) == len(sides)
    sign = 1 if standing.highest_wins else -1
    merits = [sign * score if score is not None and plays_alone else None for score in scores]
    seats = [
        Seated(seat, player.person, sides[seat], seat in standing.winners, seat in standing.resigned, merits[seat])
        for seat, player in enumerate(setup.players)
        if player.person
    ]
    measures = [*_scores(record, scores), *measure(record)] if status == "finished" else []
    texts = [title_name(setup.options), standing.note, *(player.name for player in setup.players)]
    return Play(
        title=title_id(setup.game, setup.options),
        game=setup.game,
        played_at=record.played_at,
        month=month_of(record.played_at),
        status=status,
        parallel=setup.parallel,
        won=bool(standing.winners),
        words=searchable(" ".join(filter(None, texts))),
        seats=seats,
        measures=[one._replace(value=round(one.value * UNIT), out_of=round(one.out_of * UNIT)) for one in measures],
    )


def scores_of(record: Record) -> list[Points | None]:
    """By seat. A blank is no zero, and whoever has not played to the end has no score that compares."""
    standing, seats = record.standing, range(len(record.setup.players))
    sides = sides_of(record.setup.options, len(seats))
    sides_left = {sides[seat] for seat in seats if seat not in standing.resigned}
    is_walkover = len(sides_left) <= 1 < len(set(sides))
    if standing.totals is None or is_walkover:
        return [None] * len(seats)
    scored = {seat for row in standing.points for seat in seats if row[seat] is not None} - set(standing.resigned)
    return [standing.totals[seat] if seat in scored else None for seat in seats]


def title_name(options: Mapping[str, Any]) -> str | None:
    """None where the game's own name is the title."""
    return tidy(str(options.get("title") or "")) or None


def title_id(game: str, options: Mapping[str, Any]) -> str:
    """The same in any letter case and on any kibitz, and fit for an address."""
    name = title_name(options)
    return f"{game}-{hashlib.sha256(name.casefold().encode()).hexdigest()[:16]}" if name else game


def month_of(date: float) -> str:
    """Such as 2026-12, in this machine's time zone."""
    return f"{datetime.fromtimestamp(date):%Y-%m}"


def searchable(text: str) -> str:
    """Without letter case and accents, so that `zoe` finds Zoë."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return letters if letters.isascii() else "".join(one for one in letters if not unicodedata.combining(one))


def sides_of(options: Mapping[str, Any], seats: int) -> list[Seat]:
    """By seat, the first seat of those with whom it wins or loses."""
    if options.get("cooperative"):
        return [0] * seats
    named = dict(enumerate(options.get("teams") or ()))
    teams = [str(named[seat]).casefold() if named.get(seat) else seat for seat in range(seats)]
    return [teams.index(team) for team in teams]


def _scores(record: Record, scores: list[Points | None]) -> list[Measure]:
    totals = () if stands_for_any_game(record.setup.options) else record.standing.totals or ()
    return [
        *(Measure(seat, SCORE, score) for seat, score in enumerate(scores) if score is not None),
        *(Measure(seat, TOTAL, total) for seat, total in enumerate(totals)),
    ]
