import ast
import inspect
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from kibitz.device import cameras
from kibitz.device.pi_camera import PiCamera
from kibitz.device.picture_lock import flicker_free
from kibitz.referee.ports import CameraFault
from kibitz.rules.message import say
from tests.device.picamera2_stand_in import FRAME_S, HQ, MODULE_2, MODULE_3, Room, module_for, tablecloth

# pip install --no-deps --target build/picamera2 picamera2
REAL_SOURCE = Path(__file__).parents[2] / "build/picamera2/picamera2"


@pytest.fixture
def room(monkeypatch):
    room = Room()
    monkeypatch.setitem(sys.modules, "picamera2", module_for(room))
    return room


def opened(room, mains_hz=50):
    return PiCamera(mains_hz, clock=lambda: room.now)


def watch(camera, seconds):
    return [camera.capture() for _ in range(round(seconds / FRAME_S))][-1]


def times_settled(room):
    return sum(args[1].get("ExposureTime") == 0 for args, _ in room.called("set_controls"))


def fault_of(action):
    with pytest.raises(CameraFault) as caught:
        action()
    return caught.value.message


@pytest.mark.parametrize(
    ("modes", "size", "bits"), [(MODULE_2, (1640, 1232), 10), (MODULE_3, (2304, 1296), 10), (HQ, (2028, 1520), 12)]
)
def test_each_module_shows_its_full_field_of_view(room, modes, size, bits):
    room.modes = modes
    opened(room).capture()
    [(_, asked)] = room.called("create_video_configuration")
    assert asked["sensor"] == {"output_size": size, "bit_depth": bits}
    assert asked["main"]["size"] == size


def test_red_is_red(room):
    room.table[:8, :8] = (0.6, 0.05, 0.05)
    blue, green, red = opened(room).capture().image[4, 4]
    assert red > 180 and max(blue, green) < 100


def test_a_frame_is_exposed_after_it_is_asked_for_and_its_buffer_goes_back(room):
    camera = opened(room)
    asked_at = room.now
    assert camera.capture().at == pytest.approx(asked_at + FRAME_S / 2)
    assert room.unreleased == 0


@pytest.mark.parametrize(("mains_hz", "exposure"), [(50, 20_000), (60, 16_667)])
def test_the_first_frame_comes_settled_and_locked_to_the_flicker(room, mains_hz, exposure):
    room.lamp = (1.3, 1.0, 0.6)
    first = opened(room, mains_hz).capture()
    assert first.image.mean(axis=(0, 1)) == pytest.approx([120] * 3, abs=4)
    assert (room.controls["ExposureTime"], room.controls["AwbEnable"]) == (exposure, False)
    assert (room.controls["AfMode"], room.controls["LensPosition"]) == (0, 1.5)


def test_focus_is_not_locked_until_there_is_something_to_focus_on(room):
    room.focusable = False
    camera = opened(room)
    watch(camera, 3)
    assert "LensPosition" not in room.controls
    room.focusable = True
    watch(camera, 1)
    assert room.controls["LensPosition"] == 1.5


def times_focused(room):
    return sum(args[1].get("AfMode") == 2 for args, _ in room.called("set_controls"))


def test_it_focuses_again_when_the_picture_stays_soft(room):
    room.table[:], room.table[36:60, 48:80] = 0.1, 0.7
    camera = opened(room)
    watch(camera, 20)
    assert times_focused(room) == 1
    room.sharp_at = 2.5
    watch(camera, 30)
    assert (times_focused(room), room.controls["AfMode"], room.controls["LensPosition"]) == (2, 0, 2.5)


def test_a_smudged_lens_is_focused_ever_less_often(room):
    room.table[:], room.table[36:60, 48:80], room.smudged = 0.1, 0.7, True
    watch(opened(room), 100)
    assert times_focused(room) == 4  # at the start, and after 10, 20 and 40 seconds more


ONE_SIDE = np.where(np.arange(128)[:, None] < 50, 12.0, 1.0)


@pytest.mark.parametrize("lamp", [0.4, 2.5, (1.0, 0.8, 0.4), ONE_SIDE], ids=["dimmed", "raised", "warm", "one side"])
def test_it_settles_again_once_when_the_light_changes(room, lamp):
    camera = opened(room)
    room.lamp = lamp
    later = watch(camera, 20)
    assert times_settled(room) == 2
    assert room.controls["ExposureTime"] > 0
    assert ((later.image / 255) ** 2.2).mean(axis=(0, 1)) == pytest.approx([0.2] * 3, abs=0.02)


@pytest.mark.parametrize("sleeve", [0.02, 0.9], ids=["black", "white"])
@pytest.mark.parametrize(("columns", "seconds"), [(24, 20), (60, 20), (128, 1.5)], ids=["hand", "arms", "head"])
def test_hands_leave_the_lock_alone(room, sleeve, columns, seconds):
    camera = opened(room)
    before = watch(camera, 1)
    room.table[:, :columns] = sleeve
    watch(camera, seconds)
    room.table = tablecloth()
    assert np.array_equal(camera.capture().image, before.image)
    assert times_settled(room) == 1


def test_light_that_never_holds_still_is_locked_all_the_same(room):
    class Candle:
        __array_ufunc__ = None

        def __rmul__(self, table):
            return table * (1.5 + np.sin(room.now * 5))

    room.lamp = Candle()
    opened(room)
    assert room.controls["ExposureTime"] > 0


@pytest.mark.parametrize(
    ("auto", "locked"),
    [
        ((29_980, 2.0), (30_000, 2.0)),
        ((15_000, 2.0), (10_000, 3.0)),
        ((5_000, 4.0), (10_000, 2.0)),
        ((2_000, 1.0),) * 2,
    ],
)
def test_exposure_is_whole_flicker_periods_where_the_light_allows(auto, locked):
    assert flicker_free(*auto, period_us=10_000, least_gain=1.0) == pytest.approx(locked, rel=0.01)


def test_missing_busy_and_hung_cameras_are_named(room):
    room.busy = True
    assert "resource busy" in fault_of(lambda: opened(room)).values["cause"]
    room.busy, room.hung = False, True
    assert fault_of(lambda: opened(room)).code == "camera_hung"
    assert room.opened is None
    room.cameras = ()
    assert fault_of(lambda: opened(room)).code == "camera_pi_missing"


def test_a_camera_that_stops_sending_can_still_be_closed(room):
    camera = opened(room)
    room.hung = True
    assert fault_of(camera.capture).code == "camera_hung"
    camera.close()
    assert room.opened is None


def test_a_close_that_hangs_does_not_hold_back_the_fault(room):
    room.hung, room.may_close = True, threading.Event()
    assert (fault_of(lambda: opened(room)).code, room.opened) == ("camera_hung", 0)
    room.may_close.set()


def test_a_webcam_is_not_taken_for_the_module(room):
    room.cameras = ("/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0-046d:0825", *room.cameras)
    opened(room)
    assert room.opened == 1


def test_a_picamera2_built_for_another_numpy_is_named(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    assert fault_of(lambda: PiCamera(50)) == say("camera_library_broken", cause="numpy.dtype size changed")


def test_auto_takes_a_webcam_only_where_there_is_no_module(room, monkeypatch):
    monkeypatch.setattr(cameras, "UsbCamera", lambda number: "webcam")
    room.busy = True
    assert fault_of(lambda: cameras.open_any(50)).code == "camera_busy"
    room.cameras = ()
    assert cameras.open_any(50) == "webcam"


def real_methods():
    classes = (
        node for file in ("picamera2.py", "request.py") for node in ast.parse((REAL_SOURCE / file).read_text()).body
    )
    return {
        (owner.name, method.name): method  # the last definition is the one that is not an overload
        for owner in classes
        if isinstance(owner, ast.ClassDef)
        for method in owner.body
        if isinstance(method, ast.FunctionDef)
    }


def signature_of(method):
    names = [argument.arg for argument in method.args.args]
    required = len(names) - len(method.args.defaults)
    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    return inspect.Signature(
        [inspect.Parameter(name, kind, default=empty if n < required else None) for n, name in enumerate(names)]
    )


@pytest.mark.skipif(not REAL_SOURCE.exists(), reason="picamera2's source is not in build/")
def test_every_call_fits_the_real_picamera2(room):
    camera = opened(room)
    camera.capture()
    camera.close()
    methods = real_methods()
    assert len({name for _, name, _, _ in room.calls}) == 14
    for owner, name, args, kwargs in room.calls:
        method = methods[owner, name]
        signature_of(method).bind(*args, **kwargs)
        is_property = "property" in map(ast.unparse, method.decorator_list)
        assert is_property == (name in ("sensor_modes", "camera_controls"))
    source = (REAL_SOURCE / "request.py").read_text().replace("'", '"')
    assert '"RGB888": "BGR"' in source  # the order in memory, as the stand-in has it
