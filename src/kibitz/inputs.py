"""Reads what people save and send. Whatever is wrong with it becomes one line that names the cause."""

from __future__ import annotations

import json
import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from kibitz.rules.message import Refusal

T = TypeVar("T")

MEGABYTE = 1_000_000
MAX_NAME_LENGTH = 40
MAX_TITLE_LENGTH = 100
MAX_JSON_VALUES = 1_000_000  # each takes some 80 bytes once decoded, however short it is in the file


class BadFile(Exception):
    """A refusal that concerns one file."""

    def __init__(self, path: Path, refusal: Refusal) -> None:
        super().__init__(path, refusal)
        self.path, self.message = path, refusal.message


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise BadFile(path, refusal) from refusal


class Model(BaseModel):
    """Base of every validated input. Unknown keys are ignored, so that notes in a file do no harm."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        populate_by_name=True,
        defer_build=True,
        hide_input_in_errors=True,  # errors reach the log, and a stored match holds seals
    )


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _tidy_name(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    name = tidy(value)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name cannot hold control characters")
    return name


def fold(value: Any) -> Any:
    """Keywords such as `Red ` and `red` are the same."""
    return value.strip().lower() if isinstance(value, str) else value


Folded = BeforeValidator(fold)
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), BeforeValidator(_tidy_name)]
Title = Annotated[str, Field(min_length=1, max_length=MAX_TITLE_LENGTH), BeforeValidator(_tidy_name)]
Word = Annotated[Name, Folded]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Refusal("file_unreadable", cause=getattr(error, "strerror", None) or str(error)) from error
    if too_large or len(data) > limit:
        raise Refusal("file_too_large", megabytes=limit // MEGABYTE)
    return data


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("file_unwritable", cause=error.strerror or str(error)) from error


def write_atomically(path: Path, data: bytes) -> None:
    """After a power cut the file is either the old one or the new one."""
    with writing():
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # such as /dev/stdout, which must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name[:80]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # the file is in place, and not every file system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16 with or without a BOM, or else what Windows saves as "ANSI"."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _without_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise Refusal("bad_value", where=key[:MAX_NAME_LENGTH], cause="is given twice")
        result[key] = value
    return result


def parse_json(data: bytes) -> Any:
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise Refusal("too_many_values", most=MAX_JSON_VALUES)
    try:
        return json.loads(decode_text(data), object_pairs_hook=_without_doubles)
    except (ValueError, RecursionError) as error:
        raise Refusal("not_json", cause=str(error)) from error


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)  # building one takes longer than a whole command


def validated(kind: type[T] | TypeAdapter[T], value: Any, context: Any = None) -> T:
    adapter: TypeAdapter[T] = kind if isinstance(kind, TypeAdapter) else _adapter(kind)
    try:
        return adapter.validate_python(value, context=context)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        where = ".".join(str(step) for step in first["loc"]) or "top level"
        cause = "is missing" if first["type"] == "missing" else first["msg"].removeprefix("Value error, ")
        raise Refusal("bad_value", where=where[:120], cause=cause[:200]) from error


class _Versioned(Model):
    version: Annotated[int, Field(ge=1)] = 1


def check_version(document: Any, newest: int) -> None:
    """Comes before any other check, since a newer format may fail them all."""
    if not isinstance(document, dict):
        raise Refusal("bad_value", where="top level", cause="should be an object")
    if (version := validated(_Versioned, document).version) > newest:
        raise Refusal("newer_format", version=version, newest=newest)
