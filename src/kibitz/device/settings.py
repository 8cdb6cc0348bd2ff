"""The owner's settings file. Every key is optional, and a key that is not known is an error: it is a typing slip."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from kibitz.inputs import (
    MAX_NAME_LENGTH,
    MEGABYTE,
    Folded,
    Invalid,
    Model,
    bad_value,
    blaming,
    check_version,
    decode_text,
    fold,
    read_bytes,
    syntax_cause,
    validated,
)
from kibitz.referee.ports import BUTTONS
from kibitz.referee.texts.words import Language
from kibitz.rules.message import Json, Refusal, say

VERSION = 1
MAX_SETTINGS_BYTES = MEGABYTE
MAX_HOST_NAMES = 20

# GPIO (BCM) numbers. The defaults leave I2C, SPI and the serial console free.
DEFAULT_BUTTONS = dict(zip(BUTTONS, (17, 27, 22, 5, 6, 13, 19), strict=True))
DEFAULT_LEDS = dict(zip(BUTTONS, (23, 24, 25, 16, 20, 21, 26), strict=True))
DEFAULT_BUZZER = 12
USABLE_PINS = range(2, 28)  # 0 and 1 belong to a HAT's EEPROM


def _pin(value: Any) -> int:
    spelt = re.fullmatch(r"(?:gpio|bcm)? ?(\d{1,2})", str(fold(value)))
    if not spelt or int(spelt[1]) not in USABLE_PINS:
        raise Invalid("value_not_a_pin", least=USABLE_PINS[0], most=USABLE_PINS[-1])
    return int(spelt[1])


def _host_name(value: Any) -> Any:
    name = fold(value)
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,252}", name):
        raise Invalid("value_not_a_host_name")
    return name.removesuffix(".")


def _number(value: Any) -> Any:
    """Quotes around a number do no harm; `true` is no number."""
    if isinstance(value, bool):
        raise Invalid("value_not_a_number")
    return int(value) if isinstance(value, str) and value.strip().isdecimal() else value


def _switch(value: Any) -> Any:
    return None if fold(value) == "auto" else fold(value)


Switch = Annotated[bool | None, BeforeValidator(_switch)]  # None: kibitz finds out
Pin = Annotated[int, BeforeValidator(_pin)]
Number = BeforeValidator(_number)


class Settings(Model):
    version: Annotated[Literal[1], Number] = 1
    camera: Annotated[str, Field(min_length=1, repr=False)] = "auto"  # an address may hold a password
    mains_hz: Annotated[Literal[50, 60], Number] = 50
    language: Annotated[Language, Folded] = "en"
    speech: Switch = None  # by itself wherever sound can be played
    port: Annotated[int, Field(ge=1, le=65535), Number] = 8080
    host_names: Annotated[
        tuple[Annotated[str, BeforeValidator(_host_name)], ...], Field(max_length=MAX_HOST_NAMES)
    ] = ()
    photo_quota_mb: Annotated[int, Field(ge=1, le=1_000_000), Number] = 1000
    gpio_chip: Annotated[int, Field(ge=0, le=255), Number] | None = None  # None: found by its label
    panel: Switch = None  # by itself on a Pi, whose pins cannot tell whether buttons are wired to them
    buzzer: Pin | None = DEFAULT_BUZZER
    buttons: dict[str, Pin] = DEFAULT_BUTTONS
    leds: dict[str, Pin] = DEFAULT_LEDS

    @field_validator("buzzer", mode="before")
    @classmethod
    def _no_buzzer(cls, value: Any) -> Any:
        return None if value is False or fold(value) in ("none", "off") else value

    @field_validator("host_names", mode="before")
    @classmethod
    def _single_name(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    def pins(self) -> dict[str, int]:
        """Every pin in use, by its key in the file."""
        buttons = {f"buttons.{name}": pin for name, pin in self.buttons.items()}
        leds = {f"leds.{name}": pin for name, pin in self.leds.items()}
        return buttons | leds | ({} if self.buzzer is None else {"buzzer": self.buzzer})


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    with blaming(path):
        return parse_settings(read_bytes(path, MAX_SETTINGS_BYTES))


def parse_settings(data: bytes) -> Settings:
    try:
        document = tomllib.loads("\n".join(decode_text(data).replace("\N{NO-BREAK SPACE}", " ").splitlines()))
    except (ValueError, RecursionError) as error:
        raise Refusal("settings_not_toml", cause=syntax_cause(error)) from error
    check_version({key.lower(): value for key, value in document.items()}, VERSION)
    document = _with_known_keys(document, Settings.model_fields)
    for table, defaults in (("buttons", DEFAULT_BUTTONS), ("leds", DEFAULT_LEDS)):
        if isinstance(document.get(table), dict):
            document[table] = defaults | _with_known_keys(document[table], BUTTONS, f"{table}.")
    settings = validated(Settings, document)
    _refuse_doubled_pins(settings)
    return settings


def _with_known_keys(table: Json, known: Collection[str], prefix: str = "") -> Json:
    folded: Json = {}
    for written, value in table.items():
        key, shown = fold(written).replace("-", "_"), prefix + written[:MAX_NAME_LENGTH]
        if key in folded:
            raise bad_value(shown, say("value_twice"))
        if key not in known and key in Settings.model_fields:
            raise Refusal("settings_key_misplaced", key=key, table=prefix.rstrip("."))
        if key not in known:
            likely = difflib.get_close_matches(key[:MAX_NAME_LENGTH], known, n=1)
            raise Refusal("settings_key_unknown", key=shown, known=likely or list(known))
        folded[key] = value
    return folded


def _refuse_doubled_pins(settings: Settings) -> None:
    users: dict[int, str] = {}
    for key, pin in settings.pins().items():
        if pin in users:
            raise Refusal("settings_pin_doubled", pin=pin, first=users[pin], second=key)
        users[pin] = key
