"""A phone's webcam app, played by an MJPEG server on loopback. Each frame shows its own number."""

import base64
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from kibitz.cli import main
from kibitz.device.cameras import open_camera
from kibitz.device.settings import Settings
from kibitz.referee.ports import CameraFault
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal

BITS, BAR_PX = 12, 32
SECRET = "hunter2"
LOGIN = "Basic " + base64.b64encode(f"me:{SECRET}/x".encode()).decode()


def numbered(number):
    bars = np.array([255 * (number >> bit & 1) for bit in range(BITS)], np.uint8)
    return np.tile(bars.repeat(BAR_PX)[None, :, None], (96, 1, 3))


def number_of(frame):
    return sum(int(frame.image[48, bit * BAR_PX + BAR_PX // 2, 0] > 127) << bit for bit in range(BITS))


class App(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        if self.headers["Authorization"] != LOGIN:
            self.answer(401, "WWW-Authenticate", 'Basic realm="phone"')
        elif self.path.startswith("/still"):
            self.answer(200, "Content-Type", "image/jpeg")
            self.wfile.write(cv2.imencode(".jpg", numbered(1))[1])
        elif phone.mood == "closed" or not self.path.startswith("/video"):
            self.answer(200, "Content-Type", "text/html")
            self.wfile.write(b"<html>My webcam</html>")
        else:
            self.answer(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
            with suppress(ConnectionError):
                self.stream(phone)

    def stream(self, phone):
        while phone.mood != "closed":
            time.sleep(1 / 30)
            if phone.mood == "asleep":
                continue
            phone.sent += 1
            jpeg = cv2.imencode(".jpg", numbered(phone.sent))[1].tobytes()
            if phone.mood == "garbled" and phone.sent % 2:
                jpeg = jpeg[:300]
            length = b"Content-Length: %d\r\n" % len(jpeg) if phone.tells_length else b""
            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n" + length + b"\r\n" + jpeg + b"\r\n")

    def answer(self, status, *header):
        self.send_response(status)
        self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server:
        server.mood, server.sent, server.tells_length = "awake", 0, True
        server.address = f"HTTP://me:{SECRET}%2Fx@127.0.0.1:{server.server_port}/video?key={SECRET}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.mood = "closed"
        server.shutdown()


@pytest.fixture
def camera(phone, capfd, caplog):
    with closing(open_camera(phone.address, Settings())) as camera:
        yield camera
    assert SECRET not in "".join(capfd.readouterr()) + str([one.getMessage() for one in caplog.get_records("call")])


def until(camera, wanted):
    """The first frame, or the first fault with that code."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            frame = camera.capture()
            if wanted == "frame":
                return frame
        except CameraFault as fault:
            assert SECRET not in repr(fault.message)
            if fault.message.code == wanted:
                return fault
    pytest.fail(f"no {wanted}")


@pytest.mark.parametrize("tells_length", [True, False])
def test_after_a_pause_comes_the_newest_frame(phone, camera, tells_length):
    phone.tells_length = tells_length
    first = number_of(until(camera, "frame"))
    while phone.sent < first + 45:
        time.sleep(0.05)
    sent = phone.sent
    assert number_of(camera.capture()) >= sent - 8  # a buffer's next frame would be 44 behind


@pytest.mark.parametrize("mood", ["closed", "asleep"])
def test_a_stream_that_stops_is_reported_and_taken_up_again(phone, camera, mood):
    until(camera, "frame")
    phone.mood = mood
    until(camera, "camera_stream_lost")
    sent, phone.mood = phone.sent, "awake"
    assert number_of(until(camera, "frame")) > sent


def test_damaged_frames_are_passed_over(phone, camera):
    until(camera, "frame")
    phone.mood = "garbled"
    time.sleep(0.3)
    assert [number_of(camera.capture()) % 2 for _ in range(6)] == [0] * 6


@pytest.mark.parametrize("slip", [("%2Fx", "wrong"), ("/video", "/"), ("/video", "/still"), ("HTTP", "rtsp")])
def test_an_address_that_gives_no_video_is_a_fault_that_keeps_the_password(phone, tmp_path, capfd, slip):
    result = CliRunner().invoke(main, ["doctor", "--data", str(tmp_path), "--camera", phone.address.replace(*slip)])
    assert (result.exit_code, "No video comes from the camera's address" in result.output) == (1, True)
    assert SECRET not in result.output + "".join(capfd.readouterr())


@pytest.mark.parametrize(
    "address",
    [
        f"htp://me:{SECRET}@127.0.0.1/",
        f"me:{SECRET}@127.0.0.1/video",
        f"http://me:{SECRET}/x@127.0.0.1/",
        f"127.0.0.1:8080/video/{SECRET}",
        f"rtsp:/127.0.0.1/{SECRET}",
        f"http://[{SECRET}/",
        f"http:///{SECRET}",
    ],
)
def test_a_mistyped_address_is_refused_and_not_quoted(address):
    with pytest.raises(Refusal, match="camera_address_bad") as refused:
        open_camera(address, settings := Settings(camera=address))
    assert SECRET not in words(refused.value.message) + repr(settings)
