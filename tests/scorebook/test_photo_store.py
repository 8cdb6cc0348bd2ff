import os
import shutil
import threading
import weakref
from types import SimpleNamespace

import numpy as np

from kibitz.scorebook.photo_store import MOST_WAITING, RESERVE, PhotoStore


def name(seq):
    return f"{'a' * 16}-{seq}.jpg"


def kept(photo_store, count):
    return [seq for seq in range(count) if photo_store.photo(name(seq))]


def test_the_oldest_photos_go_beyond_the_quota_also_after_a_restart(tmp_path):
    for seq in range(6):
        photo_store = PhotoStore(tmp_path, quota=350)
        photo_store.keep(name(seq), lambda: bytes(100))
        photo_store.close()
        os.utime(tmp_path / name(seq), (seq, seq))  # a file's time is too coarse for so quick a test
    assert kept(PhotoStore(tmp_path, quota=350), 6) == [3, 4, 5]


def test_photos_leave_room_for_the_sheets(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=RESERVE + 50))
    (photo_store := PhotoStore(tmp_path, quota=10**9)).keep(name(0), lambda: bytes(100))
    assert kept(photo_store, 1) == [] and "disk_full" in caplog.text


def test_frames_do_not_pile_up_behind_a_stalled_disk(tmp_path):
    photo_store, stalled, frames = PhotoStore(tmp_path, quota=10**9), threading.Event(), []
    for seq in range(100):
        frames.append(weakref.ref(frame := np.ones(10)))
        photo_store.keep(name(seq), lambda frame=frame: stalled.wait() and frame.tobytes())
    del frame
    held = sum(one() is not None for one in frames)
    stalled.set()
    assert (held, kept(photo_store, 100)) == (MOST_WAITING, list(range(MOST_WAITING)))
    assert not any(one() is not None for one in frames)
    photo_store.keep(name(100), lambda: b"later")
    assert photo_store.photo(name(100)) == b"later"


def test_a_picture_that_cannot_be_drawn_does_not_stop_the_next(tmp_path):
    photo_store = PhotoStore(tmp_path, quota=1000)
    photo_store.keep(name(0), lambda: 1 / 0)
    photo_store.keep(name(1), lambda: b"photo")
    assert kept(photo_store, 2) == [1]


def test_only_photos_are_handed_out(tmp_path):
    (tmp_path / "access.json").write_text("secret")
    (tmp_path / "photos").mkdir()
    assert PhotoStore(tmp_path / "photos", quota=1000).photo("../access.json") is None
