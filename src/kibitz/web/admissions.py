"""Who has been let in, the codes that let people in, and the owner's PIN."""

from __future__ import annotations

import hashlib
import hmac
import logging
import math
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import Field

from kibitz.inputs import MEGABYTE, Model, check_version, parse_json, read_bytes, validated, write_atomically
from kibitz.rules.message import Message, Refusal, say
from kibitz.web.limits import RateLimit

EVENING = 12 * 3600.0  # seconds for which a phone stays admitted
MAX_PHONES = 500
PIN_ROUNDS = 50_000
SAME_PIN = "same"  # a PIN is digits, so this is none

log = logging.getLogger(__name__)


def new_code() -> str:
    return secrets.token_urlsafe(12)


class _Access(Model):
    """No key has a default: one whose name is damaged would pass for unset."""

    version: Literal[1] = 1
    invite: str = Field(min_length=8)  # the terminal's, for printing
    pin: tuple[str, str] | None  # salt and hash
    phones: dict[str, float]  # until when, in seconds since 1970


class Admissions:
    """Admissions run out on the monotonic clock, so that setting the date throws nobody out.

    Those from before a restart also end by the date: a Pi learns only from the network how long it was off.
    """

    def __init__(
        self, folder: Path, clock: Callable[[], float] = time.monotonic, date: Callable[[], float] = time.time
    ) -> None:
        self._path, self._clock, self._date, self._lock = folder / "access.json", clock, date, threading.RLock()
        self._pin_tries = RateLimit(5, 60, clock)
        self._guest_codes: dict[str, tuple[str, float]] = {}  # by the phone that shows it, with its end
        self._until: dict[str, float] = {}
        self._inherited: dict[str, float] = {}  # until which date
        self.damage: Message | None = None
        self._access = self._load()
        self._inherited = dict(self._access.phones)
        self._until = {phone: clock() + min(until - date(), EVENING) for phone, until in self._inherited.items()}

    @property
    def invite(self) -> str:
        return self._access.invite

    @property
    def has_pin(self) -> bool:
        return self._access.pin is not None

    def admitted(self, phone: str | None) -> bool:
        return (
            phone is not None
            and self._clock() < self._until.get(phone, -math.inf)
            and self._date() < self._inherited.get(phone, math.inf)
        )

    def admit(self, phone: str, until: float | None = None) -> None:
        with self._lock:
            current = dict([(other, end) for other, end in self._until.items() if self.admitted(other)][-MAX_PHONES:])
            self._guest_codes = {host: code for host, code in self._guest_codes.items() if host in current}
            self._until = current | {phone: max(until or self._clock() + EVENING, current.get(phone, 0))}
            self._inherited.pop(phone, None)
            self._save_if_possible()

    def redeem(self, phone: str, code: str) -> None:
        """A guest's code ends with the evening on which it was shown, even if its host comes back the next day."""
        with self._lock:
            ends = (end for host, (own, end) in self._guest_codes.items() if _same(code, own) and self.admitted(host))
            if _same(code, self.invite):
                self.admit(phone)
            elif (end := next(ends, -math.inf)) > self._clock():
                self.admit(phone, end)
            else:
                raise Refusal("invite_unknown")

    def guest_code(self, host: str) -> str:
        with self._lock:
            if host not in self._guest_codes or self._guest_codes[host][1] <= self._clock():
                self._guest_codes[host] = (new_code(), self._until[host])
            return self._guest_codes[host][0]

    def change(self, pin: str | None = SAME_PIN, only: str | None = None, new_invite: bool = False) -> None:
        """Does all of it or, if it cannot be saved, nothing. `only` is the one phone that stays admitted."""
        changes: dict[str, object] = {"invite": new_code()} if new_invite else {}
        if pin != SAME_PIN:
            salt = secrets.token_hex(8)
            changes["pin"] = None if pin is None else (salt, _hashed(pin, salt))
        with self._lock:
            staying = {phone: until for phone, until in self._until.items() if only in (None, phone)}
            self._save(changes, staying)
            self._until = staying
            if only:
                self._guest_codes = {}

    def require_pin(self, pin: str | None) -> None:
        if (stored := self._access.pin) is None:
            return
        if not pin:
            raise Refusal("pin_needed")
        self._pin_tries.spend("pin")
        if not _same(_hashed(pin, stored[0]), stored[1]):
            raise Refusal("pin_wrong")
        self._pin_tries.refund("pin")

    def _load(self) -> _Access:
        if self._path.exists():
            try:
                check_version(document := parse_json(read_bytes(self._path, MEGABYTE)), 1)
                return validated(_Access, document)
            except Refusal as refusal:
                if refusal.message.code in ("newer_format", "file_unreadable"):
                    raise Refusal("about_file", file=str(self._path), cause=refusal.message.as_json()) from refusal
                self.damage = say("access_reset", cause=refusal.message.as_json())
        self._access = _Access(invite=new_code(), pin=None, phones={})
        self._save_if_possible()
        return self._access

    def _save_if_possible(self) -> None:
        """On a full disk the owner must still get in, to make room."""
        try:
            self._save({}, self._until)
        except Refusal as refusal:
            log.warning("Admissions will not outlast a restart: %s", refusal)

    def _save(self, changes: dict[str, object], admissions: dict[str, float]) -> None:
        with self._lock:
            phones = {p: self._date() + until - self._clock() for p, until in admissions.items() if self.admitted(p)}
            access = self._access.model_copy(update={**changes, "phones": phones})
            write_atomically(self._path, access.model_dump_json().encode())
            self._access = access


def _hashed(pin: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", pin.encode(errors="replace"), salt.encode(), PIN_ROUNDS).hex()


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))
