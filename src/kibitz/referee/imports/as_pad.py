"""The score pad that an imported play becomes."""

from __future__ import annotations

from collections.abc import Iterator

from kibitz.referee.games.registry import game_named
from kibitz.referee.imports.play import Play, id_for
from kibitz.referee.matches.match import Match
from kibitz.rules.match import Abandon, Action, Resign
from kibitz.rules.pad import Describe, Finish, Score
from kibitz.scorebook.records import Player, Record, Setup, Standing


def _person_id(name: str) -> str:
    """For someone whom the scorebook does not know by that name."""
    return id_for(f"person {name.casefold()}")


def as_record(play: Play) -> Record:
    """The play is entered on a pad as people would, so that it has a log, and can be corrected like any other."""
    game, teams = game_named("pad"), [seat.team for seat in play.seats]
    game.require_players(len(play.seats))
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
