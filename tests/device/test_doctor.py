import shutil
import time
import types
from contextlib import closing
from functools import cache

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from kibitz.cli import main
from kibitz.device.checkup import machine
from kibitz.device.checkup.picture import check_exposure, check_focus, check_glare
from kibitz.device.checkup.size import check_size
from kibitz.device.checkup.wiring import walk_through
from kibitz.device.panel import open_panel
from kibitz.device.settings import DEFAULT_BUTTONS, Settings
from kibitz.device.sharpness import edge_spread
from kibitz.referee.ports import BUTTONS, CameraFault
from kibitz.referee.texts.words import words
from kibitz.rules import GAMES
from kibitz.rules.message import say
from kibitz.scorebook.edition_store import EditionStore
from kibitz.simulator.editions import built_in


def card_on_table(blur=0.0, paper=210):
    image = np.full((600, 800, 3), 60, np.float32)
    image[200:400, 300:500] = paper
    image = cv2.GaussianBlur(image, (0, 0), blur) if blur else image
    return np.clip(image + np.random.default_rng(0).normal(0, 2, image.shape), 0, 255).astype(np.uint8)


def verdict(finding):
    return finding.level, finding.message.code


def doctor(tmp_path, *options):
    return CliRunner().invoke(main, ["doctor", "--data", str(tmp_path), *map(str, options)])


@pytest.mark.parametrize("paper", [110, 240])
@pytest.mark.parametrize(("blur", "level"), [(1, "ok"), (3, "warning"), (5, "fault")])
def test_blur_is_measured_whatever_the_contrast(blur, level, paper):
    assert edge_spread(card_on_table(blur, paper)) == pytest.approx(blur, rel=0.3)
    assert check_focus(card_on_table(blur, paper)).level == level


def test_a_bare_table_is_not_called_blurred():
    assert verdict(check_focus(card_on_table(paper=60))) == ("warning", "doctor_no_edges")


def test_exposure():
    image = card_on_table()
    assert verdict(check_exposure(image)) == ("ok", "doctor_exposure_ok")
    assert verdict(check_exposure(image // 3)) == ("warning", "doctor_too_dark")
    assert verdict(check_exposure(image // 8)) == ("fault", "doctor_too_dark")
    assert verdict(check_exposure(cv2.convertScaleAbs(image, alpha=5))) == ("fault", "doctor_too_bright")


def test_glare_is_located_and_sparkles_are_not_glare():
    image = card_on_table()
    image[::20, ::20] = 255
    assert check_glare(image).level == "ok"
    cv2.circle(image, (600, 150), 30, (255, 255, 255), -1)
    assert check_glare(image).message == say("doctor_glare", across=75, down=25)


edition_of = cache(built_in)


@pytest.mark.parametrize("game", GAMES)
def test_pixels_are_counted_as_the_owner_tapped_them(game):
    edition = edition_of(game)
    lesson = edition.lessons[0]
    top, side = np.linalg.norm(np.diff(lesson.corners[:3], axis=0), axis=1)
    tapped = top / len(lesson.start[0]) if game == "mirror" else min(top, side)
    [finding] = check_size(lesson.photo.decoded(), [edition])
    assert finding.level == "ok"
    assert finding.message.values["pixels"] == pytest.approx(tapped, rel=0.12)  # a pattern is measured without its rim


def test_a_camera_that_is_too_high_or_sees_no_card_is_told_so():
    edition = edition_of("leaves")
    photo = edition.lessons[0].photo.decoded()
    scale = 58 / check_size(photo, [edition])[0].message.values["pixels"]
    [finding] = check_size(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), [edition])
    assert finding.level == "warning" and finding.message.values["percent"] == pytest.approx(83, abs=3)
    assert verdict(*check_size(card_on_table(paper=60), [edition])) == ("warning", "doctor_nothing_seen")


@pytest.mark.parametrize(("free_mb", "level"), [(50, "fault"), (500, "warning"), (5000, "ok")])
def test_disk(tmp_path, monkeypatch, free_mb, level):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: types.SimpleNamespace(free=free_mb * 10**6))
    assert machine.check_disk(tmp_path / "not yet made", Settings()).level == level


def test_a_data_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert verdict(machine.check_disk(tmp_path / "file", Settings())) == ("fault", "doctor_disk_unwritable")


def test_clock(tmp_path, program):
    (tmp_path / "scorebook").touch()
    assert machine.check_clock(tmp_path, time.time() - 3600).level == "fault"
    assert machine.check_clock(tmp_path, time.time()).level == "warning"
    program("timedatectl", "echo yes")
    assert machine.check_clock(tmp_path, time.time()).level == "ok"


@pytest.mark.parametrize(("alarm", "level"), [("0\n", "ok"), ("1\n", "fault")])
def test_power(tmp_path, monkeypatch, alarm, level):
    (sensor := tmp_path / "hwmon1").mkdir()
    (sensor / "name").write_text("rpi_volt\n")
    (sensor / "in0_lcrit_alarm").write_text(alarm)
    monkeypatch.setattr(machine, "SENSORS", tmp_path)
    assert machine.check_power().level == level


def walk(button_wires=(), led_wires=()):
    """The faults that an owner finds. The wires say where a button or LED really leads, if not to its own pin."""
    button_wires, led_wires = ({name: name for name in BUTTONS} | dict(wires) for wires in (button_wires, led_wires))
    with closing(open_panel(Settings(), mock=True)) as panel:

        def obey(request):
            lit = [name for name, pin in led_wires.items() if pin and panel.lit(pin)]
            for name in [request.values["button"]] if request.values else lit:
                if pin := button_wires[name]:
                    panel.drive(pin, True)
                    panel.drive(pin, False)

        findings = list(walk_through(panel, Settings(), obey, limit=0.01))
    assert len(findings) == 14 and all(words(finding.message, "de") for finding in findings)
    return {(one.message.code, one.message.values["button"]) for one in findings if one.level == "fault"}


def test_the_walk_finds_each_wiring_mistake():
    swapped = {"seat1": "red", "red": "seat1"}
    assert walk() == set()
    assert walk(button_wires={"blue": None}) == {("doctor_button_dead", "blue")}
    assert walk(led_wires={"blue": None}) == {("doctor_led_dead", "blue")}
    assert walk(button_wires=swapped) == {("doctor_button_crossed", name) for name in swapped}
    assert walk(led_wires=swapped) == {("doctor_led_crossed", name) for name in swapped}


@pytest.mark.parametrize(("blur", "status", "line"), [(0, 0, "ok      Focus"), (6, 1, "FAULT   Focus")])
def test_the_exit_status_tells_of_a_fault(tmp_path, blur, status, line):
    cv2.imwrite(str(tmp_path / "table.png"), card_on_table(blur))
    result = doctor(tmp_path, "--camera", tmp_path)
    assert (result.exit_code, line in result.output) == (status, True)


def test_stored_editions_are_looked_for_and_a_damaged_one_is_named(tmp_path):
    edition, edition_store = edition_of("leaves"), EditionStore(tmp_path / "editions")
    edition_store.put(edition.encoded(), "leaves", "Our box", {})
    lost = edition_store.put(b"{}", "mirror", "Lost box", {})
    (tmp_path / "editions" / f"{lost.hash}.json").unlink()
    (tmp_path / "table.jpg").write_bytes(edition.lessons[0].photo.data)
    lines = doctor(tmp_path, "--camera", tmp_path / "table.jpg").output.splitlines()
    assert [line.split()[0] for line in lines if "Lost box" in line or "Our box" in line] == ["FAULT", "ok"]


def test_a_stuck_button_is_a_fault(tmp_path, lgpio):
    lgpio.levels[DEFAULT_BUTTONS["blue"]] = 0
    result = doctor(tmp_path, "--camera", "none")
    assert (result.exit_code, "down all the time: blue" in result.output) == (1, True)


def test_the_running_service_is_named_as_the_holder_of_camera_and_pins(tmp_path, lgpio, program, monkeypatch):
    class Busy:
        def capture(self):
            raise CameraFault(say("camera_busy", cause="in use"))

        def close(self):
            pass

    monkeypatch.setattr("kibitz.cli.doctor.open_camera", lambda spec, settings: Busy())
    lgpio.busy = set(Settings().pins().values())
    assert "2 faults." in doctor(tmp_path).output
    program("systemctl", "echo active")
    result = doctor(tmp_path)
    assert (result.exit_code, result.output.count("the running service holds")) == (0, 2)
    assert doctor(tmp_path, "--panel").exit_code == 1
