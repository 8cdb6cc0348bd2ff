"""Says messages aloud through espeak-ng."""

from __future__ import annotations

import logging
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Collection

from kibitz.device.settings import Settings
from kibitz.referee.ports import Speaker
from kibitz.referee.texts.words import Equipment, Language, words
from kibitz.rules.message import Message, say

log = logging.getLogger(__name__)

PROGRAM = "espeak-ng"
WORDS_PER_MINUTE = 155  # its default of 175 is hard to follow across a noisy table
MAX_WAITING = 3  # sentences; older ones are dropped, since the game has moved on
SENTENCE_LIMIT_S = 30.0  # a sound card that takes longer has hung


def open_speaker(settings: Settings) -> Speaker | None:
    if not settings.speech:
        return None
    if program := shutil.which(PROGRAM):
        return Espeak(program, settings.language)
    log.warning(words(say("speech_missing")))
    return None


def sound_fault(program: str) -> str | None:
    """Says something at no volume. With no sound card espeak-ng still ends with 0, so its complaints are read."""
    try:
        trial = subprocess.run([program, "-a", "0", "kibitz"], capture_output=True, timeout=SENTENCE_LIMIT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    # ALSA also warns of devices that it tries and passes over; only espeak-ng's own line means silence.
    errors = re.findall(r"(?im)^error: *(.*)", trial.stderr.decode(errors="replace"))
    if errors:
        return str(errors[-1])
    return f"exit status {trial.returncode}" if trial.returncode else None


def speakable(text: str) -> str:
    """espeak-ng reads [[...]] as phonemes and control characters as commands, and "-4" as "dash four"."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", re.sub(r"[\[\]\x00-\x1f]", " ", text))


class Espeak:
    def __init__(self, program: str, language: Language) -> None:
        self._language = language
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
        while not self._closed:
            try:
                complaint = self._say_next()
            except (OSError, subprocess.TimeoutExpired) as error:
                complaint = str(error)
            if complaint and complaint != self._last_complaint:  # without a sound card it is the same each time
                log.warning("%s: %s", PROGRAM, complaint)
                self._last_complaint = complaint

    def _say_next(self) -> str:
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return ""
            text = self._waiting.popleft()
            process = self._speaking = subprocess.Popen(self._command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        with process:
            try:
                _, complaint = process.communicate(text.encode(errors="replace"), SENTENCE_LIMIT_S)
            finally:
                process.kill()
        return complaint.decode(errors="replace").strip().rpartition("\n")[2]
