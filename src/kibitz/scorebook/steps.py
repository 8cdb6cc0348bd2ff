"""A running match is stored whole once, and then as steps: an entry each, with what that changed on the sheet.

A long sheet written anew at every move would wear the SD card with the square of the match's length.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import TypeAdapter

from kibitz.rules.message import Json
from kibitz.scorebook.records import Record

_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)


def to_json(document: Json) -> str:
    """It may hold models."""
    return _ANYTHING.dump_json(document).decode()


def step_between(old: Record, new: Record) -> str | None:
    """None unless `new` is the same unfinished match, one entry further."""
    goes_on = len(new.entries) == len(old.entries) + 1 and not (old.standing.over or new.standing.over)
    if not goes_on or old.changed(entries=new.entries, standing=new.standing) != new:
        return None
    if (old.played_at, old.standing.note) != (new.played_at, new.standing.note):  # the history goes by these
        return None
    changes = list(_changes(dict(old.standing), dict(new.standing), []))
    return to_json(dict(new.entries[-1]) | {"changes": changes})


def take_steps(standing: Json, steps: Iterable[Json]) -> None:
    """Changes `standing` in place. Raises LookupError or TypeError for a step that does not fit."""
    for step in steps:
        for change in step["changes"]:
            *path, key = change["at"]
            holder = standing
            for name in path:
                holder = holder[name]
            if "keep" in change:
                holder[key][change["keep"] :] = change["add"]
            else:
                holder[key] = change["set"]


def _changes(old: Json, new: Json, path: list[str]) -> Iterator[Json]:
    for key, value in new.items():
        was, at = old[key], [*path, key]
        if value == was:
            continue
        if _same_keys(was, value):
            yield from _changes(was, value, at)
        elif isinstance(was, list | tuple) and isinstance(value, list | tuple):
            keep = _shared_start(was, value)
            yield {"at": at, "keep": keep, "add": value[keep:]}
        else:
            yield {"at": at, "set": value}


def _same_keys(old: Any, new: Any) -> bool:
    are_objects = isinstance(old, dict) and isinstance(new, dict)
    return are_objects and old.keys() == new.keys() and all(isinstance(key, str) for key in new)


def _shared_start(old: Any, new: Any) -> int:
    """A length up to which both agree. It is sought from the end, since that is where a sheet changes."""
    length, back = min(len(old), len(new)), 1
    while length and old[:length] != new[:length]:
        length, back = max(0, length - back), 2 * back
    return length
