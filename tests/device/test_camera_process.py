import os
import time
from functools import partial
from pathlib import Path

import pytest

from kibitz.device import camera_process
from kibitz.device.camera_process import CameraProcess
from kibitz.referee.ports import CameraFault
from tests.device.moody_camera import MoodyCamera


@pytest.fixture
def orders(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    (tmp_path / "orders").write_text("work")
    return tmp_path / "orders"


@pytest.fixture
def camera(orders):
    camera = CameraProcess(partial(MoodyCamera, orders), patience=2.5)
    yield camera
    camera.close()


def outcome(camera):
    try:
        return camera.capture()
    except CameraFault as fault:
        return fault.message.code


def eventually(look):
    """What `look` gives as soon as it gives anything."""
    deadline = time.monotonic() + 30
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return seen


def next_frame(camera):
    return eventually(lambda: not isinstance(frame := outcome(camera), str) and frame)


def worker_of(orders):
    return Path("/proc", (orders.parent / "pid").read_text())


def test_frames_cross_whole_and_closing_ends_the_process(camera, orders, monkeypatch):
    monkeypatch.setattr(camera_process, "CLOSE_LIMIT_S", 30)
    image = next_frame(camera).image
    assert image.shape == (1232, 1640, 3) and (image == (1, 2, 3)).all()
    camera.close()
    assert (orders.parent / "closed").exists() and not worker_of(orders).exists()


@pytest.mark.parametrize(
    ("order", "fault"),
    [
        ("be unplugged", "camera_usb_missing"),
        ("crash", "camera_gone"),
        ("time out", "camera_hung"),
        ("be busy", "camera_busy"),
        ("hang", "camera_hung"),
    ],
)
def test_a_fault_is_named_and_the_camera_is_taken_back(camera, orders, order, fault):
    next_frame(camera)
    first_worker = worker_of(orders)
    orders.write_text(order)
    assert outcome(camera) == fault
    orders.write_text("work")
    assert next_frame(camera).image.any()
    if order != "be unplugged":
        assert eventually(lambda: not first_worker.exists())


def test_a_slow_start_is_said_and_its_late_frame_is_not_passed_off_as_fresh(camera, orders):
    orders.write_text("open slowly")
    assert outcome(camera) == "camera_starting"
    eventually((orders.parent / "pid").exists)
    orders.write_text("work")
    time.sleep(0.3)
    asked_at = time.monotonic()
    assert next_frame(camera).at >= asked_at


def test_a_start_that_never_ends_counts_as_hung(orders):
    orders.write_text("hang")
    camera = CameraProcess(partial(MoodyCamera, orders), patience=0.05, start_limit=0.5)
    assert eventually(lambda: outcome(camera) == "camera_hung")
    camera.close()


@pytest.mark.parametrize(
    ("order", "fault", "kept"), [("be busy", "camera_busy", False), ("be unplugged", "camera_usb_missing", True)]
)
def test_only_a_camera_that_is_absent_is_sought_again_by_the_same_process(camera, orders, order, fault, kept):
    orders.write_text(order)
    eventually(lambda: outcome(camera) == fault)
    first_worker = worker_of(orders)
    orders.write_text("work")
    next_frame(camera)
    assert (worker_of(orders) == first_worker) == kept
