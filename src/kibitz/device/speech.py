"""Says messages aloud through espeak-ng."""

from __future__ import annotations

import logging
import math
import re
import shutil
import subprocess
import threading
import time
from collections import deque
from collections.abc import Collection
from pathlib import Path

from kibitz.device.settings import Settings
from kibitz.referee.ports import Clock, Speaker
from kibitz.referee.texts.words import Equipment, Language, words
from kibitz.rules.message import Message, say

log = logging.getLogger(__name__)

PROGRAM = "espeak-ng"
WORDS_PER_MINUTE = 155  # its default of 175 is hard to follow across a noisy table
MAX_WAITING = 3  # sentences; older ones are dropped, since the game has moved on
SENTENCE_LIMIT_S = 30.0  # a sound card that takes longer has hung
LOOK_AGAIN_S = 30.0  # while no sound card takes the sound; a speaker may be plugged in at any time
SOUND_DEVICES = Path("/proc/asound/pcm")  # Linux: a line for each, as in "02-00: USB Audio : USB Audio : playback 1"


def open_speaker(settings: Settings) -> Speaker | None:
    if settings.speech is False:
        return None
    if program := shutil.which(PROGRAM):
        return Espeak(program, settings.language, is_expected=bool(settings.speech))
    if settings.speech:
        log.warning(words(say("speech_missing")))
    return None


def outputs() -> list[list[str]]:
    """espeak-ng's options for each way out, the default first. A Pi 5's default is its HDMI, even with no screen."""
    try:
        listed = SOUND_DEVICES.read_text(errors="replace")
    except OSError:
        listed = ""
    playing = re.findall(r"(?m)^(\d+)-(\d+):.*: playback \d", listed)
    return [[], *(["-d", f"plughw:{int(card)},{int(device)}"] for card, device in playing)]


def sound_fault(program: str) -> str | None:
    """Why nothing can be heard. Says something at no volume, through each output until one takes it."""
    faults = []
    for output in outputs():
        if (fault := _trial(program, output)) is None:
            return None
        faults.append(fault)
    return faults[0]


def _trial(program: str, output: list[str]) -> str | None:
    try:
        trial = subprocess.run([program, *output, "-a", "0", "kibitz"], capture_output=True, timeout=SENTENCE_LIMIT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return _fault(trial.returncode, trial.stderr)


def _fault(status: int, complaints: bytes) -> str | None:
    """With no sound card espeak-ng still ends with 0, so its complaints are read."""
    # ALSA also warns of devices that it tries and passes over; only espeak-ng's own line means silence.
    errors = re.findall(r"(?im)^error: *(.*)", complaints.decode(errors="replace"))
    if errors:
        return str(errors[-1])
    return f"exit status {status}" if status else None


def speakable(text: str) -> str:
    """espeak-ng reads [[...]] as phonemes and control characters as commands, and "-4" as "dash four"."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", re.sub(r"[\[\]\x00-\x1f]", " ", text))


class Espeak:
    """Silence is logged only where speech `is_expected`: most computers that have no speaker need none."""

    def __init__(self, program: str, language: Language, is_expected: bool, clock: Clock = time.monotonic) -> None:
        self._language, self._is_expected, self._clock = language, is_expected, clock
        self._output: list[str] = []  # the one that worked last
        self._silent_until = -math.inf
        self._command = [program, "-v", language, "-s", str(WORDS_PER_MINUTE), "-b", "1", "--stdin"]  # -b 1: UTF-8
        self._waiting: deque[str] = deque(maxlen=MAX_WAITING)
        self._news = threading.Condition()
        self._speaking: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._last_complaint = ""
        self._thread = threading.Thread(target=self._speak_in_turn, name="speech", daemon=True)
        self._thread.start()

    def speak(self, message: Message, lacks: Collection[Equipment] = ()) -> None:
        with self._news:
            self._waiting.append(speakable(words(message, self._language, lacks)))
            self._news.notify()

    def close(self) -> None:
        with self._news:
            self._closed = True
            if self._speaking:
                self._speaking.kill()
            self._news.notify()
        self._thread.join()

    def _speak_in_turn(self) -> None:
        while (text := self._next()) is not None:
            if self._clock() < self._silent_until or (complaint := self._say_somewhere(text)) is None:
                continue
            if not self._is_expected:
                self._silent_until = self._clock() + LOOK_AGAIN_S
            elif complaint != self._last_complaint:  # without a sound card it is the same each time
                log.warning("%s: %s", PROGRAM, complaint)
                self._last_complaint = complaint

    def _next(self) -> str | None:
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else self._waiting.popleft()

    def _say_somewhere(self, text: str) -> str | None:
        """Returns the first complaint if no output takes it."""
        complaints = []
        for output in sorted(outputs(), key=lambda one: one != self._output):
            try:
                complaint = self._say(text, output)
            except (OSError, subprocess.TimeoutExpired) as error:
                complaint = str(error)
            if complaint is None:
                self._output = output
                return None
            complaints.append(complaint)
        return complaints[0]

    def _say(self, text: str, output: list[str]) -> str | None:
        with self._news:
            if self._closed:
                return None
            command = [*self._command, *output]
            process = self._speaking = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        with process:
            try:
                _, complaints = process.communicate(text.encode(errors="replace"), SENTENCE_LIMIT_S)
            finally:
                process.kill()
        return None if self._closed else _fault(process.returncode, complaints)
