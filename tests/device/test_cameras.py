import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

from kibitz.device import usb_camera
from kibitz.device.cameras import Paced, open_camera
from kibitz.device.recorded import open_recorded
from kibitz.device.settings import Settings
from kibitz.device.usb_camera import UsbCamera
from kibitz.inputs import BadFile
from kibitz.referee.ports import CameraFault, Frame
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal, say


def grey(level):
    return np.full((96, 128, 3), level, np.uint8)


def level_of(frame):
    return round(frame.image.mean() / 10) * 10


def levels_at(camera, clock, times):
    start, levels = clock.now, []
    for time in times:
        clock.now = start + time
        frame = camera.capture()
        assert frame.at == clock.now
        levels.append(level_of(frame))
    return levels


def test_photos_play_in_counting_order_and_the_last_one_stays(tmp_path, clock):
    for name, level in [("10.JPG", 30), ("2.png", 20), ("1.jpg", 10)]:
        cv2.imwrite(str(tmp_path / name), grey(level))
    for clutter in ("notes.txt", "._1.jpg"):
        (tmp_path / clutter).write_text("no photo")
    assert levels_at(open_recorded(tmp_path, clock), clock, [0, 1.9, 2, 50, 99]) == [10, 10, 20, 30, 30]


def test_a_damaged_photo_is_named_and_passed_over(tmp_path, clock):
    cv2.imwrite(str(tmp_path / "1.jpg"), grey(10))
    (tmp_path / "2.jpg").write_text("no photo")
    cv2.imwrite(str(tmp_path / "3.jpg"), grey(30))
    camera = open_recorded(tmp_path, clock)
    camera.capture()
    clock.sleep(2)
    with pytest.raises(CameraFault) as caught:
        camera.capture()
    assert words(caught.value.message).startswith("2.jpg: This is not")
    assert level_of(camera.capture()) == 30


def test_a_video_plays_in_real_time_and_its_last_frame_stays(tmp_path, clock):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (128, 96))
    for number in range(20):
        writer.write(grey(10 * number))
    writer.release()
    camera = open_recorded(tmp_path / "game.avi", clock)
    assert levels_at(camera, clock, [0, 0.05, 0.55, 1.25, 5, 60]) == [0, 0, 50, 120, 190, 190]


def filmed(path, codec="MJPG"):
    """Six seconds, which get lighter by 40 each."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, (128, 96))
    for number in range(60):
        writer.write(grey(40 * (number // 10)))
    writer.release()
    data = path.read_bytes()
    return data, [found.start() for found in re.finditer(b"\xff\xd8", data)]


def test_a_video_plays_on_after_a_few_bad_frames(tmp_path, clock):
    data, frames = filmed(path := tmp_path / "game.avi")
    spoilt = bytearray(data)
    for start in frames[12:15]:
        end = data.index(b"\xff\xd9", start)
        spoilt[start:end] = bytes(end - start)
    path.write_bytes(spoilt)
    assert levels_at(open_recorded(path, clock), clock, [0, 1.1, 2.5, 4.5, 7, 60]) == [0, 40, 80, 160, 200, 200]


def test_a_video_that_breaks_off_is_a_fault(tmp_path, clock):
    data, frames = filmed(path := tmp_path / "game.avi")
    path.write_bytes(data[: frames[21]])
    camera = open_recorded(path, clock)
    assert levels_at(camera, clock, [0, 1.5]) == [0, 40]
    for _ in range(2):
        clock.sleep(1)
        with pytest.raises(CameraFault) as caught:
            camera.capture()
        assert caught.value.message == say("camera_video_damaged", file="game.avi", seconds=2)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mp4v"), ("a.mkv", "MJPG"), ("a.mjpeg", "MJPG")])
def test_the_end_of_a_whole_video_is_no_fault(tmp_path, clock, name, codec):
    filmed(tmp_path / name, codec)
    assert levels_at(open_recorded(tmp_path / name, clock), clock, [0, 10, 20, 30, 40])[-1] == 200


@pytest.mark.parametrize(
    ("name", "code"), [("a.mp4", "camera_not_a_video"), ("a.txt", "camera_not_a_video"), ("a.jpg", "not_a_photo")]
)
def test_a_bad_file_is_refused_at_once(tmp_path, name, code):
    (tmp_path / name).write_text("nothing to see " * 100)
    with pytest.raises(BadFile) as caught:
        open_camera(str(tmp_path / name), Settings())
    assert (caught.value.path.name, caught.value.message.code) == (name, code)


def test_ffmpeg_adds_no_lines_of_its_own_to_the_refusal(tmp_path):
    (tmp_path / "a.mp4").write_text("nothing to see " * 100)
    command = [sys.executable, "-m", "kibitz", "doctor", "--camera", "a.mp4"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, f"Error: a.mp4: {words(say('camera_not_a_video'))}\n")


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(BadFile, match="camera_no_photos"):
        open_camera(str(tmp_path), Settings())


@pytest.mark.parametrize("spec", ["", "webcam", "usb:x", "usb:-1", "a\0b", "x" * 5000])
def test_a_bad_spec_is_refused(spec):
    with pytest.raises(Refusal, match="camera_spec_unknown"):
        open_camera(spec, Settings())


def test_none_is_no_camera():
    assert open_camera(" None", Settings()) is None


def test_a_missing_device_is_a_fault_of_capture_only():
    camera = open_camera("USB:999", Settings())
    code = "camera_starting"
    while code == "camera_starting":
        with pytest.raises(CameraFault) as caught:
            camera.capture()
        code = caught.value.message.code
    camera.close()
    assert code == "camera_usb_missing"


def test_frames_come_eight_a_second_and_faults_one(clock):
    class Slow:
        faulty = False

        def capture(self):
            clock.sleep(0.05)
            if self.faulty:
                raise CameraFault(say("camera_gone"))
            return Frame(grey(0), clock())

    source = Slow()
    camera = Paced(source, clock, clock.sleep)
    assert np.diff([camera.capture().at for _ in range(3)]) == pytest.approx([0.125, 0.125])
    source.faulty, times = True, []
    for _ in range(3):
        with pytest.raises(CameraFault):
            camera.capture()
        times.append(clock())
    assert np.diff(times) == pytest.approx([1, 1])


class Webcam:
    """cv2.VideoCapture over a driver that fills its buffers while nobody reads."""

    def __init__(self, can_shrink_buffers):
        self.level, self.plugged, self.number = 0, True, None
        self._can_shrink_buffers, self._buffers, self._waiting = can_shrink_buffers, 4, []

    def __call__(self, number, api):
        self.number = number
        return self

    def set(self, name, value):
        if name == cv2.CAP_PROP_BUFFERSIZE and self._can_shrink_buffers:
            self._buffers = value
        return name != cv2.CAP_PROP_BUFFERSIZE or self._can_shrink_buffers

    def grab(self):
        self._grabbed = self._waiting.pop(0) if self._waiting else self.level
        return self.plugged

    def retrieve(self):
        self._waiting = [self.level] * self._buffers
        return True, grey(self._grabbed)


@pytest.mark.parametrize("can_shrink_buffers", [True, False])
def test_the_webcam_is_found_among_a_pis_devices_and_gives_fresh_frames(tmp_path, monkeypatch, can_shrink_buffers):
    (tmp_path / "class").mkdir()
    for number, bus, index in [(0, "csi", 0), (2, "usb1", 1), (8, "usb1", 0), (10, "codec", 0)]:
        (device := tmp_path / bus / f"video{number}").mkdir(parents=True)
        (device / "index").write_text(f"{index}\n")
        (tmp_path / "class" / device.name).symlink_to(device)
    monkeypatch.setattr(usb_camera, "VIDEO_DEVICES", tmp_path / "class")
    monkeypatch.setattr(cv2, "VideoCapture", webcam := Webcam(can_shrink_buffers))
    camera = UsbCamera(None)
    camera.capture()
    webcam.level = 200
    assert (webcam.number, level_of(camera.capture())) == (8, 200)
    webcam.plugged = False
    with pytest.raises(CameraFault, match="camera_gone"):
        camera.capture()
