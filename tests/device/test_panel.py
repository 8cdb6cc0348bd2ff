import importlib
import os
import queue
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.device import panel as panel_module
from kibitz.device.debounce import QUIET_S, Debouncer
from kibitz.device.gpio import header_pins, mock_pins
from kibitz.device.panel import GpioPanel, open_panel
from kibitz.device.settings import DEFAULT_BUTTONS, DEFAULT_BUZZER, DEFAULT_LEDS, Settings
from kibitz.referee.ports import BUTTONS, Edge


@pytest.fixture
def pins():
    return mock_pins()


@pytest.fixture
def panel(pins, clock):
    with closing(GpioPanel(Settings(), pins, clock)) as panel:
        yield panel


def heard_from(panel):
    edges = queue.SimpleQueue()
    panel.listen(edges.put)
    return edges


def toggle(pin, clock, milliseconds):
    for after in milliseconds:
        clock.now = 100 + after / 1000
        pin.drive_low() if pin.state else pin.drive_high()


@pytest.mark.parametrize(
    ("milliseconds", "released"),
    [
        ([0, 1, 2, 4, 5, 200, 201, 203], 203),
        ([0, 3], 3),
        ([0, 9, 18, 27, 36, 45, 54, 300], 300),
        ([0, 500, 501, 900], 900),
    ],
    ids=["bounces both ways", "quick tap", "worn contact", "crackles while held"],
)
def test_a_bouncing_press_is_one_press_at_its_first_edge(panel, pins, clock, monkeypatch, milliseconds, released):
    monkeypatch.setattr(panel_module, "QUIET_S", 0.3)  # the timer runs in real time, and this machine may be busy
    edges = heard_from(panel)
    toggle(pins.pin(DEFAULT_BUTTONS["red"]), clock, milliseconds)
    assert edges.get_nowait() == Edge("red", True, 100)
    assert edges.get(timeout=10) == Edge("red", False, 100 + released / 1000)
    assert edges.empty()


BOUNCES = st.lists(st.tuples(st.floats(0.0001, 0.01), st.floats(0.0001, 0.01)), max_size=5)


@given(st.lists(st.tuples(BOUNCES, st.floats(0.001, 2), st.floats(QUIET_S + 0.001, 1)), min_size=1, max_size=6))
def test_every_tap_gives_one_press_and_one_release_even_if_the_timer_is_late(taps):
    debouncer, now, edges, expected = Debouncer("red"), 0.0, [], []
    for bounces, held, pause in taps:
        now += pause
        expected.append(Edge("red", True, now))
        edges += debouncer.closed(now)
        for closed_for, open_for in bounces:
            debouncer.opened(now := now + closed_for)
            edges += debouncer.closed(now := now + open_for)
        debouncer.opened(now := now + held)
        expected.append(Edge("red", False, now))
    assert edges + debouncer.stayed_open(now) == expected


def test_a_press_counts_when_the_kernel_misreads_its_first_edge():
    debouncer = Debouncer("red")
    debouncer.opened(5.0)
    assert debouncer.closed(5.001) == [Edge("red", True, 5.001)]


def test_driven_buttons_report_at_once_however_fast(panel):
    edges = []
    panel.listen(edges.append)
    taps = [Edge(button, down, 100) for button in BUTTONS for down in (True, False, True, False)]
    for edge in taps:
        panel.drive(edge.button, edge.down)
    assert edges == taps


def test_a_failing_listener_is_logged_and_silences_nothing(panel, caplog):
    panel.listen(lambda edge: 1 / 0)
    panel.drive("red", True)
    edges = heard_from(panel)
    panel.drive("red", False)
    assert not edges.get_nowait().down
    assert "ZeroDivisionError" in caplog.text


def test_lights_that_are_not_named_go_off(panel):
    panel.show({"seat1": "on", "red": "fast"})
    panel.show({"blue": "on"})
    assert [name for name in BUTTONS if panel.lit(name)] == ["blue"]


def wait_for_changes(pin, count):
    deadline = time.monotonic() + 10
    while len(pin.states) <= count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_showing_the_same_again_does_not_restart_a_blink(panel, pins):
    led = pins.pin(DEFAULT_LEDS["red"])
    panel.show({"red": "fast"})
    while len(led.states) < 4:
        panel.show({"red": "fast"})
        time.sleep(0.01)
    assert min(change.timestamp for change in list(led.states)[2:]) >= 0.16


def test_right_is_two_beeps(panel, pins):
    panel.sound("right")
    wait_for_changes(buzzer := pins.pin(DEFAULT_BUZZER), 4)
    assert [change.state for change in buzzer.states] == [False, True, False, True, False]


def test_without_a_buzzer_its_pin_is_left_alone(pins):
    with closing(GpioPanel(Settings(buzzer="none"), pins)) as panel:
        panel.sound("win")
        assert pins.pin(DEFAULT_BUZZER).function == "input"


def test_on_a_pi_presses_keep_the_kernels_times_however_late_they_arrive(lgpio):
    with closing(open_panel(Settings())) as panel:
        assert (panel.is_mock, panel.fault, lgpio.open_chips) == (False, None, {15})
        assert lgpio.modes[DEFAULT_BUTTONS["seat1"]] == lgpio.SET_PULL_UP
        edges, then = heard_from(panel), time.monotonic() - 2
        lgpio.edge(DEFAULT_BUTTONS["seat2"], 0, then + 0.012)
        lgpio.edge(DEFAULT_BUTTONS["seat1"], 0, then)
        later, earlier = edges.get_nowait(), edges.get_nowait()
        assert (earlier.button, earlier.at, later.at) == pytest.approx(("seat1", then, then + 0.012), abs=1e-6)
    assert not lgpio.open_chips


def test_a_stamp_from_another_clock_gives_way_to_the_time_of_arrival(lgpio, clock):
    with closing(open_panel(Settings(), clock=clock)) as panel:
        edges = heard_from(panel)
        lgpio.edge(DEFAULT_BUTTONS["red"], 0, time.time())
        assert edges.get_nowait().at == clock()


@pytest.mark.parametrize(
    ("busy", "chip", "code"), [({DEFAULT_BUTTONS["red"]}, None, "panel_busy"), (set(), 4, "panel_failed")]
)
def test_a_pis_failing_pins_are_reported_and_let_go(lgpio, busy, chip, code):
    lgpio.busy = busy
    with closing(open_panel(Settings(gpio_chip=chip))) as panel:
        assert (panel.is_mock, panel.fault.code, lgpio.open_chips) == (True, code, set())


def test_the_demo_leaves_a_pis_pins_alone(lgpio):
    with closing(open_panel(Settings(), mock=True)) as panel:
        assert (panel.is_mock, panel.fault, lgpio.modes) == (True, None, {})


@pytest.mark.parametrize("folder", ["home", "home/clone"])
def test_the_pins_open_from_a_home_that_is_closed_to_this_user(lgpio, tmp_path, monkeypatch, folder):
    importlib.import_module("gpiozero.pins.lgpio")
    (tmp_path / "home/clone").mkdir(parents=True)
    (tmp_path / "home/clone/note").touch()
    monkeypatch.chdir(tmp_path / folder)
    (tmp_path / "home").chmod(0)
    user = os.geteuid()
    os.seteuid(user or 65534)  # nothing is closed to root
    try:
        with closing(header_pins(chip=15)):
            assert lgpio.open_chips == {15}
        assert os.access("note", os.F_OK) == (Path(folder).name == "clone")
    finally:
        os.seteuid(user)
        (tmp_path / "home").chmod(0o700)
