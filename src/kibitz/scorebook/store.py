"""The data folder, which one kibitz holds at a time."""

from __future__ import annotations

import fcntl
import os
from pathlib import Path

from kibitz.rules.message import Message, Refusal
from kibitz.scorebook.album import DEFAULT_QUOTA, Album
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.shelf import Shelf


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
    def __init__(self, folder: Path, photo_quota: int = DEFAULT_QUOTA) -> None:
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
        self.book = Scorebook(folder)
        self.shelf = Shelf(folder / "editions")
        self.album = Album(folder / "photos", photo_quota)

    @property
    def faults(self) -> list[Message]:
        return [fault for fault in (self.book.repair, self.shelf.damage) if fault]

    def close(self) -> None:
        self.album.close()
        self.book.close()
        self._lock.close()
