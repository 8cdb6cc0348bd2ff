"""Whatever a file holds, it is read or refused in one line that names it."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.cli import one_line
from kibitz.device.settings import Settings, load_settings
from kibitz.inputs import BadFile
from kibitz.rules import GAMES
from tests.mutations import mutated
from tests.station import OPTIONS, SCRIPTS

SETTINGS = (Path(__file__).parents[2] / "systemd/settings.toml").read_bytes()


def assert_read_or_refused(result, name):
    assert (result.exit_code, result.stderr.count("\n")) in ((0, 0), (1, 1))
    assert result.exit_code == 0 or name in result.stderr


@pytest.mark.parametrize("game", GAMES)
def test_teach_files(kibitz, files, game):
    @settings(max_examples=30)
    @given(mutated(files(game)))
    def teach(document):
        Path("teach.json").write_text(json.dumps(document))
        assert_read_or_refused(kibitz("teach", "teach.json", "--out", "out.json"), "teach.json")

    teach()


@pytest.mark.parametrize("game", GAMES)
def test_editions(kibitz, files, game):
    files(game)

    @settings(max_examples=15)
    @given(mutated(json.loads(Path("edition.json").read_text())))
    def read(document):
        Path("edition.json").write_text(json.dumps(document))
        assert_read_or_refused(kibitz("read", "--edition", "edition.json", "--json", "photo.jpg"), "edition.json")

    read()


@pytest.mark.parametrize("game", SCRIPTS)
def test_recordings(kibitz, game):
    events = [command | {"t": t} for t, command in enumerate(SCRIPTS[game])]
    players = [{"name": "Ann", "token": "black", "place": [1, 2], "button": 2}, {"name": "Bo"}]

    @settings(max_examples=80)
    @given(mutated({"version": 1, "game": game, "players": players, "options": OPTIONS[game], "events": events}))
    def replay(document):
        Path("match.json").write_text(json.dumps(document))
        assert_read_or_refused(kibitz("replay", "match.json"), "match.json")

    replay()


@settings(max_examples=300)
@given(
    st.integers(0, len(SETTINGS)),
    st.integers(0, 12),
    st.binary(max_size=4) | st.text('[]{}"=.\n09-etrue²').map(str.encode),
)
def test_settings(tmp_path, start, length, patch):
    (path := tmp_path / "settings.toml").write_bytes(SETTINGS[:start] + patch + SETTINGS[start + length :])
    try:
        assert isinstance(load_settings(path), Settings)
    except BadFile as error:
        assert one_line(error).startswith(f"{path}: ")
