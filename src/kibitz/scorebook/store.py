"""The data folder, which one kibitz holds at a time."""

from __future__ import annotations

import fcntl
import os
from pathlib import Path

from kibitz.inputs import MEGABYTE
from kibitz.rules.message import Message, Refusal
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.edition_store import EditionStore
from kibitz.scorebook.photo_store import PhotoStore


def default_folder() -> Path:
    if state := os.environ.get("STATE_DIRECTORY"):
        return Path(state)
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "kibitz"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal("data_folder_unusable", folder=str(folder), cause=error.strerror) from error


class Store:
    def __init__(self, folder: Path, photo_quota: int = 1000 * MEGABYTE) -> None:
        make_folder(folder)
        try:
            self._lock = (folder / "lock").open("a")
        except OSError as error:
            raise Refusal("data_folder_unusable", folder=str(folder), cause=error.strerror) from error
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            self._lock.close()
            raise Refusal("already_running", folder=str(folder)) from error
        self.folder = folder
        self.photo_store = PhotoStore(folder / "photos", photo_quota)
        self.book = Scorebook(folder, self.photo_store.make_room)
        self.edition_store = EditionStore(folder / "editions")

    @property
    def faults(self) -> list[Message]:
        return [*self.book.faults, *filter(None, [self.edition_store.damage])]

    def close(self) -> None:
        self.book.close()
        self.photo_store.close()
        self._lock.close()
