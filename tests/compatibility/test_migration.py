"""The database of version 1 becomes one of version 2 altogether, or stays as it was."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from kibitz.cli.store import open_store
from kibitz.rules.message import Refusal
from kibitz.scorebook.backup import stream_backup
from tests.compatibility.test_formats import EXPECTED, SAMPLES, assert_whole
from tests.station import Station
from tests.web.test_statistics import figures, title

FIGURES = {
    "reflection": {"Zoë": 0, "=1+1": 1},
    "leaves": {"Zoë": None, "=1+1": 10},  # Zoë's right claim lost its card to a correction
    "mirror": {"Zoë": 1, "=1+1": 1},
}
KILLED_HALFWAY = """
import os, signal, sys
from pathlib import Path
from kibitz.scorebook.store import Store

def measure(record):
    return os.kill(os.getpid(), signal.SIGKILL) if record.setup.game == "reflection" else ()

Store(Path(sys.argv[1]), measure=measure).book.latest()
"""


@pytest.fixture
def folder(tmp_path):
    """Without the spares, which would make up for whatever a migration loses."""
    return shutil.copytree(SAMPLES / "data", tmp_path / "data", ignore=shutil.ignore_patterns("spares"))


def contents(folder):
    with closing(sqlite3.connect(folder / "scorebook.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def assert_migrates(folder, faults=()):
    with closing(Station(folder)) as station:
        phone = station.phone()
        assert {game: figures(title(phone, game)) for game in FIGURES} == FIGURES
        assert [fault["code"] for fault in phone.view["faults"]] == list(faults)
        assert_whole(phone)
    assert contents(folder)[0] == 2


@contextmanager
def no_file_beyond(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_the_stored_matches_get_their_sums_and_figures(folder):
    assert_migrates(folder)


def test_so_do_those_of_a_backup(tmp_path):
    with closing(Station(tmp_path)) as station:
        (phone := station.phone()).ok("POST", "/restore", data=(SAMPLES / "backup.zip").read_bytes())
        assert {game: figures(title(phone, game)) for game in FIGURES} == FIGURES


def test_a_kill_leaves_version_1(folder):
    before = contents(folder)
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, folder], check=False).returncode == -signal.SIGKILL
    assert contents(folder) == before
    assert_migrates(folder)


@pytest.mark.parametrize("room", [0, 40_000, 80_000])
def test_a_full_disk_leaves_version_1_and_a_backup_can_be_made(folder, room):
    before = contents(folder)
    with closing(open_store(folder)) as store, no_file_beyond(room):
        assert len(list(store.book.headings())) == len(EXPECTED["matches"])
        assert [fault.code for fault in store.faults] == ["disk_full_at_upgrade"]
        assert b"".join(stream_backup(store)).count(b"matches/") == 2 * len(EXPECTED["matches"])  # and in its index
        with pytest.raises(Refusal, match="disk_full"):
            store.book.rename(store.book.people()[0].id, "Cy")
    assert contents(folder) == before
    assert_migrates(folder)


def test_the_first_write_that_finds_room_migrates(folder):
    with closing(open_store(folder)) as store:
        with no_file_beyond(0):
            person = store.book.people()[0].id
        store.book.rename(person, "Cy")
        assert store.faults == []
    with closing(open_store(folder)) as store:
        assert (store.book.person(person).name, store.faults) == ("Cy", [])


def test_a_damaged_file_of_version_1_gives_up_its_matches(folder):
    with closing(sqlite3.connect(folder / "scorebook.sqlite")) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'results_of_person'")
    with (folder / "scorebook.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(512))
    assert_migrates(folder, ["scorebook_repaired"])
