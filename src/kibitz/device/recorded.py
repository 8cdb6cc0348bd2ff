"""Files in place of a camera. They play in real time from the first `capture`, and then hold their last picture."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path

import cv2

from kibitz.inputs import blaming, os_cause
from kibitz.referee.ports import Camera, CameraFault, Clock, Frame
from kibitz.rules.message import Refusal, say
from kibitz.vision.photo import MAX_MEGAPIXELS, Image, load_photo

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".heic", ".heif", ".png", ".webp", ".bmp", ".tif", ".tiff")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mjpeg", ".mjpg", ".h264")
PHOTO_SHOWN_S = 2.0  # long enough for the referee to trust that the table is still
FALLBACK_FPS = 30.0  # for a bare stream that states no rate, or a senseless one
MAX_FPS = 240.0
MAX_SKIPPED_FRAMES = 30  # in one capture, so that a machine too slow for the video plays it late and does not stall
MAX_BAD_FRAMES = 1000  # in a row; OpenCV answers alike for a bad frame and for the end, so only this tells them apart
LENGTH_SLACK_S = 2.0  # a file's stated length includes its sound, which may go on after the last frame
BARE_STREAMS = (".mjpeg", ".mjpg", ".h264")  # they state no length; FFmpeg makes one up
FFMPEG_QUIET = "-8"


def open_recorded(path: Path, clock: Clock = time.monotonic) -> Camera:
    if path.is_dir():
        return Photos(_photos_in(path), clock)
    if path.is_file() and path.suffix.lower() in PHOTO_SUFFIXES:
        return Photos([path], clock)
    if path.is_file() and path.suffix.lower() in VIDEO_SUFFIXES:
        return Video(path, clock)
    raise Refusal("camera_not_a_video")


def _photos_in(folder: Path) -> list[Path]:
    try:
        photos = [p for p in folder.iterdir() if p.suffix.lower() in PHOTO_SUFFIXES and not p.name.startswith(".")]
    except OSError as error:
        raise Refusal("file_unreadable", cause=os_cause(error)) from error
    if not photos:
        raise Refusal("camera_no_photos")
    return sorted(photos, key=_counting_order)


def _counting_order(path: Path) -> list[str | int]:
    """2.jpg comes before 10.jpg."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", path.name.lower()))]


class Photos:
    def __init__(self, paths: list[Path], clock: Clock) -> None:
        self._clock = clock
        with blaming(paths[0]):
            self._image = load_photo(paths[0])
        self._to_come = iter(paths[1:])
        self._shown_since: float | None = None

    def capture(self) -> Frame:
        now = self._clock()
        if self._shown_since is None:
            self._shown_since = now
        if now - self._shown_since >= PHOTO_SHOWN_S and (path := next(self._to_come, None)):
            try:
                self._image, self._shown_since = load_photo(path), now
            except Refusal as refusal:
                raise CameraFault(say("about_file", file=path.name, cause=refusal.message.as_json())) from refusal
        return Frame(self._image, now)

    def close(self) -> None:
        """No file stays open."""


class Video:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._clock = clock
        self._video = _opened_quietly(path)
        if (
            self._video.get(cv2.CAP_PROP_FRAME_WIDTH) * self._video.get(cv2.CAP_PROP_FRAME_HEIGHT)
            > MAX_MEGAPIXELS * 1e6
        ):
            raise Refusal("photo_too_large", megapixels=MAX_MEGAPIXELS)
        decoded, first = self._video.read()
        if not decoded:
            raise Refusal("camera_not_a_video")
        self._image: Image = first
        fps = self._video.get(cv2.CAP_PROP_FPS)
        self._fps = fps if 0 < fps <= MAX_FPS else FALLBACK_FPS
        frames = self._video.get(cv2.CAP_PROP_FRAME_COUNT)
        states_length = fps == self._fps and path.suffix.lower() not in BARE_STREAMS
        self._length = frames / fps if states_length else 0.0  # seconds
        self._played = 0.0  # seconds, by the stamp of the last frame
        self._name, self._position = path.name, 0
        self._started_at: float | None = None

    def capture(self) -> Frame:
        now = self._clock()
        if self._started_at is None:
            self._started_at = now
        due = int((now - self._started_at) * self._fps)
        for _ in range(MAX_SKIPPED_FRAMES):
            if self._position >= due or not self._next_good_frame():
                break
        if not self._video.isOpened() and self._played < self._length - LENGTH_SLACK_S:
            raise CameraFault(say("camera_video_damaged", file=self._name, seconds=round(self._played)))
        return Frame(self._image, now)

    def _next_good_frame(self) -> bool:
        """False at the end, where the file is closed."""
        for _ in range(MAX_BAD_FRAMES if self._video.isOpened() else 0):
            decoded, image = self._video.read()
            self._position += 1
            if decoded:
                self._image = image
                self._played = max(self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000, self._position / self._fps)
                return True
        self.close()
        return False

    def close(self) -> None:
        self._video.release()


def _opened_quietly(path: Path) -> cv2.VideoCapture:
    """FFmpeg would print its own complaints beside our one line."""
    if not os.access(path, os.R_OK):
        raise Refusal("file_unreadable", cause=say("os_not_permitted").as_json())
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)
    return cv2.VideoCapture(str(path.resolve()))
