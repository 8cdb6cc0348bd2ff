"""A camera module over a table, with automatics that take time to settle. It records every call made to it."""

import math
import threading
import types
from dataclasses import dataclass, field

import cv2
import numpy as np

FRAME_S = 0.125
CONTROL_DELAY_FRAMES = 3


def mode(size, crop, bit_depth=10):
    return {"size": size, "bit_depth": bit_depth, "crop_limits": crop}


MODULE_2 = [
    mode(size, crop, depth)
    for depth in (8, 10)
    for size, crop in [
        ((640, 480), (1000, 752, 1280, 960)),
        ((1640, 1232), (0, 0, 3280, 2464)),
        ((1920, 1080), (680, 692, 1920, 1080)),
        ((3280, 2464), (0, 0, 3280, 2464)),
    ]
]
MODULE_3 = [
    mode((1536, 864), (768, 432, 3072, 1728)),
    mode((2304, 1296), (0, 0, 4608, 2592)),
    mode((4608, 2592), (0, 0, 4608, 2592)),
]
HQ = [
    mode((1332, 990), (696, 528, 2664, 1980)),
    mode((2028, 1080), (0, 440, 4056, 2160), 12),
    mode((2028, 1520), (0, 0, 4056, 3040), 12),
    mode((4056, 3040), (0, 0, 4056, 3040), 12),
]


def tablecloth():
    """How much red, green and blue each point reflects."""
    patches = np.random.default_rng(0).uniform(0.1, 0.3, (12, 16, 1))
    return np.kron(patches, np.ones((8, 8, 3)))


@dataclass
class Room:
    """What a test changes, and what it looks at afterwards."""

    modes: list = field(default_factory=lambda: MODULE_3)
    table: np.ndarray = field(default_factory=tablecloth)
    lamp: object = (1.0, 1.0, 1.0)  # red, green, blue
    cameras: tuple = ("/base/soc/i2c0mux/i2c@1/imx708@1a",)
    busy: bool = False
    hung: bool = False
    focusable: bool = True
    sharp_at: float = 1.5  # the lens position
    smudged: bool = False
    may_close: threading.Event | None = None
    now: float = 100.0
    calls: list = field(default_factory=list)  # class, attribute, args, kwargs; None for a property's args
    controls: dict = field(default_factory=dict)
    unreleased: int = 0
    opened: int | None = None

    def called(self, name):
        return [(args, kwargs) for _, attribute, args, kwargs in self.calls if attribute == name]


def module_for(room):
    """What `import picamera2` should give."""

    def recorded(method):
        def call(*args, **kwargs):
            owner, name = method.__qualname__.split(".")[-2:]
            room.calls.append((owner, name, args, kwargs))
            return method(*args, **kwargs)

        return call

    class CompletedRequest:
        def __init__(self, image, metadata):
            self._image, self._metadata = image, metadata
            room.unreleased += 1

        @recorded
        def make_array(self, name):
            return {"main": self._image}[name]

        @recorded
        def get_metadata(self):
            return self._metadata

        @recorded
        def release(self):
            room.unreleased -= 1

    class Picamera2:
        @staticmethod
        @recorded
        def global_camera_info():
            return [{"Id": name, "Num": number} for number, name in enumerate(room.cameras)]

        @recorded
        def __init__(self, camera_num):
            if room.busy:
                cause = RuntimeError("Failed to acquire camera: Device or resource busy")
                raise RuntimeError("Camera __init__ sequence did not complete.") from cause
            room.opened = camera_num
            self._sensor, self._started, self._stuck_job = Sensor(room), False, False

        @property
        @recorded
        def sensor_modes(self):
            assert not self._started, "reading the modes reconfigures the camera"
            return room.modes

        @property
        @recorded
        def camera_controls(self):
            return self._sensor.limits

        @recorded
        def create_video_configuration(self, **configuration):
            return configuration

        @recorded
        def configure(self, configuration):
            self._format = configuration["main"]["format"]

        @recorded
        def start(self):
            self._started = True

        @recorded
        def set_controls(self, controls):
            if unknown := controls.keys() - self._sensor.limits.keys():
                raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
            room.controls |= controls

        @recorded
        def capture_request(self, wait=None, flush=None):
            assert self._started
            if room.hung:
                assert wait not in (None, True, 0), "this would block for ever"
                self._stuck_job = True
                raise TimeoutError
            rgb, metadata = self._sensor.expose()
            if not flush:
                metadata["SensorTimestamp"] -= 10**9
            return CompletedRequest({"RGB888": rgb[..., ::-1], "BGR888": rgb}[self._format].copy(), metadata)

        @recorded
        def cancel_all_and_flush(self):
            self._stuck_job = False

        @recorded
        def close(self):
            assert not self._stuck_job, "this would block for ever"
            if room.may_close:
                room.may_close.wait(30)
            room.opened = None

    return types.SimpleNamespace(Picamera2=Picamera2)


class Sensor:
    def __init__(self, room):
        self._room = room
        self._exposure, self._gain, self._colour_gains = 1000.0, 1.0, np.ones(2)
        self._on_their_way = [{}] * CONTROL_DELAY_FRAMES
        names = ["ExposureTime", "AwbEnable", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"]
        names += ["AfMode", "LensPosition"] if room.modes is MODULE_3 else []
        self.limits = dict.fromkeys(names, (0, 0, 0)) | {"AnalogueGain": (1.0, 16.0, 1.0)}

    def expose(self):
        room = self._room
        room.now += FRAME_S
        self._on_their_way.append(dict(room.controls))
        controls, light = self._on_their_way.pop(0), room.table * room.lamp
        red, green, blue = light.mean(axis=(0, 1)) + 1e-6
        if controls.get("ExposureTime"):
            self._exposure, self._gain = controls["ExposureTime"], controls["AnalogueGain"]
        else:
            total = math.sqrt(self._exposure * self._gain * 5000 / green)  # half way to a mid grey
            self._exposure = min(total, 65_000)
            self._gain = min(total / self._exposure, 16)
        if controls.get("AwbEnable", True):
            self._colour_gains = np.sqrt(self._colour_gains * (green / red, green / blue))
        else:
            self._colour_gains = np.array(controls["ColourGains"])
        linear = light * np.insert(self._colour_gains, 1, 1) * self._exposure * self._gain / 25_000
        metadata = {
            "SensorTimestamp": round((room.now - FRAME_S / 2) * 1e9),
            "ExposureTime": round(self._exposure),
            "AnalogueGain": self._gain,
            "ColourGains": tuple(self._colour_gains),
        }
        if "AfMode" in self.limits:
            metadata |= (
                {"AfState": 2, "LensPosition": room.sharp_at} if room.focusable else {"AfState": 3, "LensPosition": 0.1}
            )
        if room.smudged or (controls.get("AfMode") == 0 and controls["LensPosition"] != room.sharp_at):
            linear = cv2.GaussianBlur(linear, (0, 0), 4)
        return (255 * np.clip(linear, 0, 1) ** (1 / 2.2)).astype(np.uint8), metadata
