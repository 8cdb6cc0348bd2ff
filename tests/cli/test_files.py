"""teach, read and replay: what they print, and one line for each bad file."""

import json
import os
from pathlib import Path

import pytest

from kibitz.referee.replay import MAX_RECORDING_BYTES
from kibitz.rules import GAMES
from kibitz.vision.edition import MAX_EDITION_BYTES
from kibitz.vision.photo import MAX_PHOTO_BYTES, load_photo

RECORDING = {
    "game": "leaves",
    "players": [{"name": "Zoë"}, {"name": "Bo"}],
    "options": {"target": 1},
    "events": [{"t": 1, "do": "judge", "correct": True}, {"t": 2, "do": "stop", "player": "Zoë"}],
}
WON = RECORDING | {"events": [*RECORDING["events"], {"t": 3, "do": "judge", "correct": True}]}
FRAME = {"t": 0, "frame": "gone.jpg"}
PLACED = [{"name": "A", "place": [800, 1100]}, {"name": "B", "place": [800, 100]}]


def saved(name, document):
    Path(name).write_text(json.dumps({key: value for key, value in document.items() if value is not None}))
    return name


def assert_one_line(result, *words):
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1), result.stderr
    assert [word for word in words if word not in result.stderr] == [], result.stderr


@pytest.mark.parametrize("game", GAMES)
def test_an_edition_is_taught_and_reads_without_its_photos(kibitz, files, game):
    files(game)
    assert kibitz("teach", "teach.json", "--out", "mine.json").exit_code == 0
    Path("photo.jpg").rename("table.jpg")
    result = kibitz("read", "--edition", "mine.json", "--json", "--draw", ".", "table.jpg")
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (0, "ok")
    assert load_photo(Path("table-read.jpg")).shape == load_photo(Path("table.jpg")).shape


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: (path.unlink(), path.mkdir()), "is a folder"),
        (lambda path: os.truncate(path, 0), "not a JPEG"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "truncated"),
        (lambda path: path.write_text("<html>"), "not a JPEG"),
        (lambda path: os.truncate(path, MAX_PHOTO_BYTES + 1), "50 MB"),
    ],
)
def test_a_bad_photo_gets_one_line_and_the_others_are_still_read(kibitz, files, capfd, spoil, cause):
    files("leaves")
    Path("good.jpg").write_bytes(Path("photo.jpg").read_bytes())
    spoil(Path("photo.jpg"))
    result = kibitz("read", "--edition", "edition.json", "--json", "photo.jpg", "good.jpg")
    assert_one_line(result, "photo.jpg", cause)
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["error", "ok"]
    assert_one_line(kibitz("teach", "teach.json", "--out", "out.json"), "teach.json", "photo.jpg", cause)
    assert capfd.readouterr().err == ""  # nothing from the decoder itself


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"corners": None}, "corners: is missing"),
        ({"corners": [[1, 1]] * 3}, "corners"),
        ({"corners": [[1, 1]] * 4}, "cross or coincide"),
        ({"corners": [[0, 0], [1e9, 0], [9, 9], [0, 9]]}, "outside the photo"),
        ({"corners": [[float("nan"), 0]] * 4}, "finite"),
        ({"photo": 7}, "photo"),
        ({"game": "chess"}, "reflection, leaves, mirror"),
        ({"name": " "}, "name"),
        ({"version": 2}, "Upgrade"),
    ],
)
def test_a_bad_teach_file_gets_one_line_and_the_old_edition_stays(kibitz, files, game, change, cause):
    saved("teach.json", files(game) | change)
    before = Path("edition.json").read_bytes()
    assert_one_line(kibitz("teach", "teach.json", "--out", "edition.json"), "teach.json", cause)
    assert Path("edition.json").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": None}, "not an edition"),
        ({"lessons": []}, "lessons"),
        ({"lessons": [{}]}, "photo: is missing"),
        ({"game": None}, "game: is missing"),
        ({"version": 3}, "Upgrade"),
    ],
)
def test_a_bad_edition_gets_one_line(kibitz, files, change, cause):
    files("leaves")
    saved("bad.json", json.loads(Path("edition.json").read_text()) | change)
    assert_one_line(kibitz("read", "--edition", "bad.json", "photo.jpg"), "bad.json", cause)
    assert_one_line(kibitz("replay", "--edition", "bad.json", saved("match.json", WON)), "bad.json", cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": None}, "players: is missing"),
        ({"players": [{"name": "Zoë"}]}, "2 to 4 players"),
        ({"players": [{"name": "Zoë"}, {"name": "zoë"}]}, "taken"),
        ({"options": {"target": 0}}, "target"),
        ({"game": "mirror", "events": []}, "options.start"),
        ({"events": [{"do": "undo"}]}, "events.0.t: is missing"),
        ({"events": [{"t": 2, "do": "undo"}, {"t": 1, "do": "undo"}]}, "events.1.t"),
        ({"events": [{"t": 1}]}, "either"),
        ({"events": [{"t": 1, "do": "stop", "player": "Cy"}]}, "Cy"),
        ({"events": [{"t": 1, "do": "stop"}]}, "player: is missing"),
        ({"events": [{"t": 1, "do": "fly\naway"}]}, "fly away"),
        ({"events": [FRAME]}, "--edition"),
        ({"version": 3}, "Upgrade"),
    ],
)
def test_a_bad_recording_gets_one_line_and_the_others_are_still_played(kibitz, change, cause):
    result = kibitz("replay", "--json", saved("bad.json", RECORDING | change), saved("good.json", WON))
    assert_one_line(result, "bad.json", cause)
    bad, good = map(json.loads, result.stdout.splitlines())
    assert (bad["status"], good["winners"], good["refused"]) == ("error", ["Zoë"], [0])


def test_a_recording_names_the_frame_that_is_missing(kibitz, files):
    files("leaves")
    recording = saved("film.json", RECORDING | {"players": PLACED, "events": [FRAME]})
    assert_one_line(kibitz("replay", "--edition", "edition.json", recording), "film.json", "gone.jpg", "does not exist")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "JSON"),
        (b'{"game": ', "line 1, at character 10"),
        (b"[" * 100_000, "JSON"),
        (b'{"t": 1, "t": 2}', "twice"),
        (b"7", "an "),
    ],
    ids=range(5),
)
def test_what_is_not_a_json_object_gets_one_line(kibitz, content, cause):
    Path("file.json").write_bytes(content)
    for command in (["replay"], ["teach", "--out", "out"], ["read", "photo.jpg", "--edition"]):
        assert_one_line(kibitz(*command, "file.json"), "file.json", cause)


def test_an_oversized_file_is_refused_before_it_is_decoded(kibitz, monkeypatch):
    monkeypatch.delattr(json, "loads")
    Path("big.json").write_text("[" + "[]," * 1_000_000)
    assert_one_line(kibitz("replay", "big.json"), "big.json", "1000000 values")
    for limit, command in ((MAX_RECORDING_BYTES, ["replay"]), (MAX_EDITION_BYTES, ["teach", "--out", "out"])):
        os.truncate("big.json", limit + 1)
        assert_one_line(kibitz(*command, "big.json"), "big.json", f"{limit // 10**6} MB")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_recording_reads_alike_however_it_was_saved_or_spelt(kibitz, encoding):
    typed = (
        json.dumps(WON | {"version": "1"}, indent=1, ensure_ascii=False)
        .replace('"stop"', '"Stop "')
        .replace("leaves", "Leaves")
    )
    typed = typed.replace('"player": "Zoë"', '"player": "zoe\\u0308"')
    Path("typed.json").write_text(typed, encoding, newline="\r\n")
    assert kibitz("replay", "typed.json").stdout == "typed.json: won by Zoë; Zoë 1, Bo 0; refused events: 0\n"


@pytest.mark.parametrize("out", [".", "nowhere/edition.json", "teach.json/edition.json", "x" * 300], ids=range(4))
def test_a_place_that_cannot_be_written_gets_one_line(kibitz, files, out):
    files("leaves")
    assert_one_line(kibitz("teach", "teach.json", "--out", out), out, "cannot be written")


def test_writing_goes_through_a_link_and_does_not_replace_it(kibitz, files):
    files("leaves")
    Path("link.json").symlink_to("edition.json")
    kibitz("teach", "teach.json", "--out", "link.json")
    assert Path("link.json").is_symlink() and json.loads(Path("edition.json").read_text())["name"] == "Zoë's"


def test_serve_refuses_bad_settings_and_a_bad_camera_in_one_line(kibitz):
    Path("settings.toml").write_text("[buttons]\nred = 17")
    options = ["serve", "--host", "127.0.0.1", "--port", 0, "--data", "data"]
    assert_one_line(kibitz(*options, "--settings", "settings.toml"), "settings.toml", "17")
    assert_one_line(kibitz(*options, "--camera", "webcam"), "webcam")


def test_the_invite_stays_the_same_and_can_be_printed(kibitz, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "table")
    first = kibitz("invite", "--data", "data", "--out", "code.png")
    assert "#invite=" in first.stdout and kibitz("invite", "--data", "data").stdout == first.stdout
    assert load_photo(Path("code.png")).shape[0] > 300
