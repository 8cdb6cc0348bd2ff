"""Reads what people save and send. Whatever is wrong with it becomes one line that names the cause."""

from __future__ import annotations

import errno
import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from kibitz.rules.message import Json, Message, Refusal, say

T = TypeVar("T")

MEGABYTE = 1_000_000
MAX_NAME_LENGTH = 40
MAX_TITLE_LENGTH = 100
MAX_JSON_VALUES = 1_000_000  # each takes some 80 bytes once decoded, however short it is in the file

# What the system and pydantic report, as codes of the catalogue. Their own words are English, and for programmers.
_OS_CAUSES: dict[int | None, str] = {
    errno.ENOENT: "os_missing",
    errno.ENOTDIR: "os_not_a_folder",
    errno.EEXIST: "os_not_a_folder",
    errno.EISDIR: "os_is_a_folder",
    errno.EACCES: "os_not_permitted",
    errno.EPERM: "os_not_permitted",
    errno.EROFS: "os_read_only",
    errno.ENOSPC: "os_no_room",
    errno.EDQUOT: "os_no_room",
    errno.EFBIG: "os_no_room",
    errno.EIO: "os_disk_failed",
    errno.ENAMETOOLONG: "os_impossible_name",
    errno.EADDRINUSE: "os_port_taken",
    errno.EADDRNOTAVAIL: "os_foreign_address",
}
_LIMITS = {  # by the error's type: the code, and the key of the limit
    "too_short": ("value_too_few", "min_length"),
    "too_long": ("value_too_many", "max_length"),
    "string_too_short": ("value_too_short", "min_length"),
    "string_too_long": ("value_too_long", "max_length"),
    "greater_than": ("value_not_above", "gt"),
    "greater_than_equal": ("value_too_small", "ge"),
    "less_than": ("value_not_below", "lt"),
    "less_than_equal": ("value_too_large", "le"),
}
_KINDS = {  # by the first word of the error's type
    "missing": "value_missing",
    "int": "value_not_whole",
    "float": "value_not_a_number",
    "finite": "value_not_finite",
    "bool": "value_not_true_or_false",
    "string": "value_not_text",
    "list": "value_not_a_list",
    "tuple": "value_not_a_list",
    "dict": "value_not_an_object",
    "model": "value_not_an_object",
    "dataclass": "value_not_an_object",
}


class Invalid(ValueError):
    """What a validator raises. `validated` adds where the value stands."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code, values)
        self.message = Message(code, values)


def bad_value(where: str, cause: Message) -> Refusal:
    """`where` is the path of keys to the value, and empty for the whole document."""
    return Refusal("bad_value", where=where[:120] or say("whole_document").as_json(), cause=cause.as_json())


def os_cause(error: Exception) -> Json:
    """The `cause` of a message, for an error of the system's or for a name that Python would not hand to it."""
    if not isinstance(error, OSError):
        return say("os_impossible_name").as_json()
    if error.errno in _OS_CAUSES:
        return say(_OS_CAUSES[error.errno]).as_json()
    return say("os_other", number=error.errno or 0).as_json()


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
        raise Invalid("value_control_characters")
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
        raise Refusal("file_unreadable", cause=os_cause(error)) from error
    if too_large or len(data) > limit:
        raise Refusal("file_too_large", megabytes=limit // MEGABYTE)
    return data


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("file_unwritable", cause=os_cause(error)) from error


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
            raise bad_value(key[:MAX_NAME_LENGTH], say("value_twice"))
        result[key] = value
    return result


def parse_json(data: bytes) -> Any:
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise Refusal("too_many_values", most=MAX_JSON_VALUES)
    try:
        return json.loads(decode_text(data), object_pairs_hook=_without_doubles)
    except (ValueError, RecursionError) as error:
        raise Refusal("not_json", cause=syntax_cause(error)) from error


def syntax_cause(error: ValueError | RecursionError) -> Json:
    """Where a JSON or TOML text goes wrong."""
    if isinstance(error, RecursionError):
        return say("syntax_too_deep").as_json()
    if isinstance(error, json.JSONDecodeError) and not error.doc.strip():
        return say("syntax_empty").as_json()
    if place := re.search(r"line (\d+),? column (\d+)", str(error)):
        return say("syntax_at", line=int(place[1]), column=int(place[2])).as_json()
    return say("syntax_broken").as_json()


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)  # building one takes longer than a whole command


def validated(kind: type[T] | TypeAdapter[T], value: Any, context: Any = None) -> T:
    adapter: TypeAdapter[T] = kind if isinstance(kind, TypeAdapter) else _adapter(kind)
    try:
        return adapter.validate_python(value, context=context)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        where = ".".join(str(step) for step in first["loc"] if step != "[key]")
        raise bad_value(where, _value_cause(first["type"], first.get("ctx", {}))) from error


def _value_cause(kind: str, context: Mapping[str, Any]) -> Message:
    if isinstance(own := context.get("error"), Invalid):
        return own.message
    if kind in _LIMITS:
        code, key = _LIMITS[kind]
        return say(code, limit=context[key])
    if kind == "literal_error":
        return say("value_not_among", choices=re.split(", | or ", context["expected"].replace("'", "")))
    if kind == "string_pattern_mismatch":
        return say("value_invalid")
    return say(_KINDS.get(kind.partition("_")[0], "value_invalid"))


class _Versioned(Model):
    version: Annotated[int, Field(ge=1)] = 1


def check_version(document: Any, newest: int) -> None:
    """Comes before any other check, since a newer format may fail them all."""
    if not isinstance(document, dict):
        raise bad_value("", say("value_not_an_object"))
    if (version := validated(_Versioned, document).version) > newest:
        raise Refusal("newer_format", version=version, newest=newest)
