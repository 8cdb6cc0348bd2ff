"""The data folder, which one kibitz holds at a time."""

from __future__ import annotations

from pathlib import Path

import filelock

from kibitz.inputs import MEGABYTE, os_cause
from kibitz.rules.message import Message, Refusal
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.edition_store import EditionStore
from kibitz.scorebook.photo_store import PhotoStore
from kibitz.scorebook.plays import Measurer, no_measures


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal("data_folder_unusable", folder=str(folder), cause=os_cause(error)) from error


class Store:
    def __init__(self, folder: Path, photo_quota: int = 1000 * MEGABYTE, measure: Measurer = no_measures) -> None:
        make_folder(folder)
        self._lock = filelock.FileLock(folder / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout as error:
            raise Refusal("already_running", folder=str(folder)) from error
        except OSError as error:
            raise Refusal("data_folder_unusable", folder=str(folder), cause=os_cause(error)) from error
        self.folder = folder
        self.photo_store = PhotoStore(folder / "photos", photo_quota)
        self.book = Scorebook(folder, self.photo_store.make_room, measure)
        self.edition_store = EditionStore(folder / "editions")

    @property
    def faults(self) -> list[Message]:
        return [*self.book.faults, *filter(None, [self.edition_store.damage])]

    def close(self) -> None:
        self.book.close()
        self.photo_store.close()
        self._lock.release()
