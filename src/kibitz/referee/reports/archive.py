"""A report's zip: packed from what was seen, and read again by `kibitz replay`."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from kibitz.inputs import MEGABYTE, Model, check_version, parse_json, validated
from kibitz.referee.replay import MAX_RECORDING_BYTES, replay
from kibitz.referee.reports.recent import KeptFrame
from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Json, Refusal, say
from kibitz.scorebook.backup import UNZIP_ERRORS
from kibitz.vision.edition import MAX_EDITION_BYTES, Edition, decode_edition
from kibitz.vision.photo import MAX_PHOTO_BYTES, decode_photo
from kibitz.vision.reading import Reading, read_handheld

FORMAT = "kibitz-report"
VERSION = 1
CONTENTS, EDITION = "report.json", "edition.json"
MAX_REPORT_BYTES = 100 * MEGABYTE
MAX_FRAMES = 200  # a minute gives 120 at most
MAX_NOTE_LENGTH = 300


class Right(Model):
    """What the table says was right."""

    note: Annotated[str, Field(max_length=MAX_NOTE_LENGTH)] = ""
    corrections: list[Json] = Field(default_factory=list)  # those of the recording's events that put something right


class _Frame(Model):
    t: float
    file: Annotated[str, Field(min_length=1, max_length=100)]
    handheld: bool = False
    reading: Json


class _Contents(Model):
    format: Literal["kibitz-report"]
    frames: Annotated[list[_Frame], Field(max_length=MAX_FRAMES)]
    recording: Json | None = None
    right: Right = Right()


def packed(edition: Edition, frames: Sequence[KeptFrame], right: Right, recording: Json | None = None) -> bytes:
    files = {f"frames/{number:03}.jpg": frame for number, frame in enumerate(frames[-MAX_FRAMES:], 1)}
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "kibitz": version("kibitz"),
        "right": right.model_dump(),
        "frames": [
            {"t": round(frame.t, 3), "file": name, "handheld": frame.handheld, "reading": frame.reading}
            for name, frame in files.items()
        ],
        "recording": recording,
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(CONTENTS, json.dumps(contents), zipfile.ZIP_DEFLATED)
        # People name a box after its owner.
        archive.writestr(EDITION, edition.renamed(edition.game).encoded(), zipfile.ZIP_DEFLATED, 1)
        for name, frame in files.items():
            archive.writestr(name, frame.pixels)
    return file.getvalue()


def replay_report(data: bytes, edition: Edition | None = None) -> Json:
    """Plays the commands, and reads the frames anew: with `edition`, or else the report's own."""
    with _unzipping():
        archive = zipfile.ZipFile(io.BytesIO(data))
    check_version(document := parse_json(_member(archive, CONTENTS, MAX_RECORDING_BYTES)), VERSION)
    contents = validated(_Contents, document)
    result = replay(contents.recording, Path()) if contents.recording else {}
    reader = (edition or decode_edition(_member(archive, EDITION, MAX_EDITION_BYTES))).reader
    readings = []
    previous: Reading | None = None
    for frame in contents.frames:
        try:
            image = decode_photo(_member(archive, frame.file, MAX_PHOTO_BYTES))
        except Refusal as error:
            raise Refusal("about_file", file=frame.file, cause=error.message.as_json()) from error
        reading = read_handheld(reader, image) if frame.handheld else reader.read(image, previous)
        previous = None if frame.handheld else reading
        now, same = reading_report(reading), _is_as_reported(reading, frame.reading)
        readings.append({"t": frame.t, "file": frame.file, "reported": frame.reading, "read": now, "same": same})
    return result | {"readings": readings, "right": contents.right.model_dump()}


def _is_as_reported(reading: Reading, reported: Json) -> bool:
    """Of two doubts it is enough that both are doubts."""
    return reading.status == reported.get("status") and (reading.status != "ok" or reading.agrees_with(reported))


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    """Also from a report that was unpacked and zipped again, in a folder."""
    named = (one for one in archive.infolist() if f"/{one.filename}".replace("\\", "/").endswith(f"/{name}"))
    if (member := min(named, key=lambda one: len(one.filename), default=None)) is None:
        raise Refusal("not_a_report", cause=say("zip_lacks", name=name).as_json())
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("not_a_report", cause=say("zip_repacked").as_json())
    if member.file_size > limit:
        raise Refusal("file_too_large", megabytes=limit // MEGABYTE)
    with _unzipping(), archive.open(member) as file:
        return file.read(limit)


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except UNZIP_ERRORS as error:
        raise Refusal("not_a_report", cause=say("zip_unreadable").as_json()) from error
