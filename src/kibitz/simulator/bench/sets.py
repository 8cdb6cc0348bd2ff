"""A random edition with its photos, drawn afresh or kept in a folder for the next run."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from kibitz.inputs import MEGABYTE, blaming, parse_json, read_bytes, write_atomically
from kibitz.rules.message import Json, Refusal
from kibitz.simulator.scenes import Scene, random_scene
from kibitz.simulator.table import random_table
from kibitz.vision.lesson import Photo

PHOTOS_PER_EDITION = 20
MAX_FILE_BYTES = 25 * MEGABYTE


@dataclass(frozen=True)
class PhotoSet:
    name: str
    lessons: list[Json]
    scenes: list[Scene]


def photo_set(game: str, seed: int, photos: int = PHOTOS_PER_EDITION, cache: Path | None = None) -> PhotoSet:
    table = random_table(game, seed)
    folder = cache / table.name if cache else None
    if folder and len(kept := _kept_truths(folder)) >= photos:
        scenes = [Scene(_read(folder / truth.pop("photo")), **truth) for truth in kept[:photos]]
        return PhotoSet(table.name, [_load_lesson(path) for path in sorted(folder.glob("teach*.json"))], scenes)
    drawn = PhotoSet(table.name, table.lessons(), [random_scene(table, number) for number in range(photos)])
    if folder:
        save_lessons(drawn.lessons, folder)
        truths = []
        for number, scene in enumerate(drawn.scenes):
            save(folder / f"{number:02}.jpg", scene.jpeg)
            truths.append({"photo": f"{number:02}.jpg", "truth": scene.truth, "clear": scene.clear, "case": scene.case})
        save(folder / "truth.json", json.dumps(truths).encode())  # last, so that half a set is never taken for whole
    return drawn


def save(path: Path, data: bytes) -> None:
    with blaming(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal("file_unwritable", cause=error.strerror) from error
        write_atomically(path, data)


def save_lessons(lessons: list[Json], folder: Path) -> None:
    """As files for `kibitz teach`: teach1.json, and so on."""
    for number, lesson in enumerate(lessons, 1):
        names = {key: f"teach{number}-{key}.jpg" for key, value in lesson.items() if isinstance(value, Photo)}
        for key, name in names.items():
            save(folder / name, lesson[key].data)
        save(folder / f"teach{number}.json", json.dumps(lesson | names).encode())


def _read(path: Path) -> bytes:
    with blaming(path):
        return read_bytes(path, MAX_FILE_BYTES)


def _kept_truths(folder: Path) -> list[Json]:
    with blaming(path := folder / "truth.json"):
        return parse_json(_read(path)) if path.exists() else []


def _load_lesson(path: Path) -> Json:
    with blaming(path):
        lesson: Json = parse_json(_read(path))
        return lesson | {key: Photo.of(_read(path.parent / lesson[key])) for key in lesson if key.endswith("photo")}
