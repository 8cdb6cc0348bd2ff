"""A random edition with its photos, drawn afresh or kept in a folder for the next run."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from pathlib import Path

from kibitz.inputs import MEGABYTE, blaming, os_cause, parse_json, read_bytes, write_atomically
from kibitz.rules.message import Json, Refusal
from kibitz.simulator.bench.sorts import Sort
from kibitz.simulator.scenes import Scene, random_scene
from kibitz.vision.lesson import Photo

PHOTOS_PER_EDITION = 20
MAX_FILE_BYTES = 25 * MEGABYTE


@dataclass(frozen=True)
class PhotoSet:
    name: str
    lessons: list[Json]
    scenes: list[Scene]


def photo_set(
    game: str, seed: int, photos: int = PHOTOS_PER_EDITION, cache: Path | None = None, of_set: str = "plain"
) -> PhotoSet:
    sort = Sort(game, of_set)
    table = sort.table(seed)
    name = f"{table.name}-learnt" if sort.learnt else table.name
    folder = cache / name if cache else None
    if folder and len(kept := _kept_truths(folder)) >= photos:
        scenes = [Scene(_read(folder / truth.pop("photo")), **truth) for truth in kept[:photos]]
        return PhotoSet(name, [_load_lesson(path) for path in sorted(folder.glob("teach*.json"))], scenes)
    drawn = PhotoSet(name, table.all_lessons(), [random_scene(table, number) for number in range(photos)])
    if folder:
        save_lessons(drawn.lessons, folder)
        truths = []
        for number, scene in enumerate(drawn.scenes):
            save(folder / f"{number:02}.jpg", scene.jpeg)
            truths.append(
                {"photo": f"{number:02}.jpg"} | {key: value for key, value in vars(scene).items() if key != "jpeg"}
            )
        save(folder / "truth.json", json.dumps(truths).encode())  # last, so that half a set is never taken for whole
    return drawn


def save(path: Path, data: bytes) -> None:
    with blaming(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal("file_unwritable", cause=os_cause(error)) from error
        write_atomically(path, data)


def save_lessons(lessons: list[Json], folder: Path) -> None:
    """As files for `kibitz teach`: teach1.json, and so on."""
    names: dict[Photo, str] = {}

    def name_of(photo: Photo) -> str:
        return names.setdefault(photo, f"lesson-photo{len(names) + 1}.jpg")

    for number, lesson in enumerate(lessons, 1):
        save(folder / f"teach{number}.json", json.dumps(lesson, default=name_of).encode())
    for photo, name in names.items():
        save(folder / name, photo.data)


def _read(path: Path) -> bytes:
    with blaming(path):
        return read_bytes(path, MAX_FILE_BYTES)


def _kept_truths(folder: Path) -> list[Json]:
    with blaming(path := folder / "truth.json"):
        return parse_json(_read(path)) if path.exists() else []


def _load_lesson(path: Path) -> Json:
    photo_named = functools.cache(lambda name: Photo.of(_read(path.parent / name)))

    def with_photos(part: Json) -> Json:
        return part | {key: photo_named(part[key]) for key in part if key.endswith("photo")}

    with blaming(path):
        lesson = with_photos(parse_json(_read(path)))
        return lesson | ({"cards": list(map(with_photos, lesson["cards"]))} if "cards" in lesson else {})
