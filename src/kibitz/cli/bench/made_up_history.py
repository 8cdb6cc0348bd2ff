"""A café's history of any length, always with the same people and titles."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Json
from kibitz.scorebook.records import Person, Record

PEOPLE = tuple(Person(id=f"{number:016x}", name=f"Guest {number}") for number in range(1, 25))
TITLES = 12  # of the score pad; one more is refereed
SHEETS_OF_A_TITLE = 5
FIRST_DATE, DAYS = 1_700_000_000, 730


def made_up_plays(count: int) -> Iterator[Record]:
    """A few sheets that the rules have judged, dealt again and again to other people and days."""
    rng = Random(0)
    sheets = [_pad(title, rng) for title in range(TITLES) for _ in range(SHEETS_OF_A_TITLE)]
    sheets += [_leaves()] * SHEETS_OF_A_TITLE
    for number in range(count):
        sheet = sheets[number % len(sheets)]
        people = rng.sample(PEOPLE, len(sheet.setup.players))
        seats = zip(sheet.setup.players, people, strict=True)
        players = tuple(seat.model_copy(update={"person": person.id, "name": person.name}) for seat, person in seats)
        date = FIRST_DATE + rng.uniform(0, DAYS) * 86_400
        yield sheet.with_players(players).changed(id=f"{number:016x}", started_at=date)


def _pad(title: int, rng: Random) -> Record:
    seats = rng.randint(2, 5)
    options = {"title": f"Game {title + 1}", "rounds": 1, "highest_wins": title % 3 > 0}
    scores = [{"do": "score", "player": seat, "round": 1, "score": rng.randint(0, 120)} for seat in range(seats)]
    return _played({"do": "start", "game": "pad", "players": [{}] * seats, "options": options}, *scores)


def _leaves() -> Record:
    claim = [{"do": "stop", "player": 1}, {"do": "judge", "correct": True}]
    return _played({"do": "start", "game": "leaves", "players": [{}, {}], "options": {"target": 2}}, *claim * 2)


def _played(*commands: Json) -> Record:
    table = VirtualTable()
    for number, command in enumerate(commands):
        table.advance(20.0 * number)
        table.command(command)
    record = table.snapshot.record
    assert record is not None and record.standing.over
    return record
