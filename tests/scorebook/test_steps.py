"""A running match is stored in steps, which cost the same however long it is and give back just what was saved."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.referee.virtual import VirtualTable
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.records import Entry, Player, Record, Setup, Standing
from tests.station import MIRROR_START, OPTIONS, SCRIPTS

TO_AND_FRO = [("a1", "a2"), ("a4", "a3"), ("a2", "a1"), ("a3", "a4")]
COUNTERS = Path("/proc/thread-self/io")
KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.none() | st.integers(2, 4), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8
)


def dumped(record):
    return json.loads(record.model_dump_json())


def bytes_written():
    return int(COUNTERS.read_text().split("wchar:")[1].split()[0])


@pytest.mark.skipif(not COUNTERS.exists(), reason="the system does not count written bytes")
def test_a_late_mirror_move_writes_and_calls_no_more_than_an_early_one(tmp_path):
    def play(moves):
        for origin, target in TO_AND_FRO * (moves // 4):
            assert table.command({"do": "move", "from": origin, "to": target, "id": str(table.snapshot.step)}) is None

    def cost():
        """The least of three, since SQLite now and then moves its log into the file."""
        costs = []
        for _ in range(3):
            calls, before = [], bytes_written()
            sys.setprofile(lambda *_, calls=calls: calls.append(1))
            try:
                play(8)
            finally:
                sys.setprofile(None)
            costs.append((len(calls), bytes_written() - before))
        return map(min, zip(*costs, strict=True))

    with closing(Scorebook(tmp_path)) as book:
        table = VirtualTable(book=book)
        table.command({"do": "start", "game": "mirror", "players": [{}, {}], "options": {"start": MIRROR_START}})
        play(12)
        early_calls, early_bytes = cost()
        play(260)
        late_calls, late_bytes = cost()
    assert late_calls < 1.1 * early_calls and late_bytes < 1.5 * early_bytes


@pytest.mark.parametrize("game", SCRIPTS)
def test_database_and_spares_give_back_every_state_of_a_match(tmp_path, game):
    (folder := tmp_path / "data").mkdir()
    with closing(Scorebook(folder)) as book:
        table = VirtualTable(book=book)
        table.command({"do": "start", "game": game, "players": [{"name": "Ann"}, {}], "options": OPTIONS[game]})
        for number, command in enumerate(SCRIPTS[game]):
            assert table.command(command) is None
            shown = dumped(table.snapshot.record)
            assert dumped(book.latest()) == shown and dumped(book.history()[0][1]) == shown | {"entries": []}
            with closing(
                Scorebook(shutil.copytree(folder / "spares", tmp_path / f"{number}/spares").parent)
            ) as rebuilt:
                assert dumped(rebuilt.latest()) == shown


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=5))
def test_any_sheet_follows_from_any_other(sheets):
    record = Record(id="0" * 16, started_at=0, setup=Setup(game="pad", players=(Player(),)), standing=Standing())
    with closing(Scorebook()) as book:
        book.save(record)
        for seq, sheet in enumerate(sheets, 1):
            entries = (*record.entries, Entry(seq=seq, t=0, command={"do": "score"}))
            book.save(record := record.changed(entries=entries, standing=Standing(sheet=sheet)))
            assert book.latest().standing.sheet == sheet
