"""Text from a file, made to fit."""

from __future__ import annotations

import unicodedata

from kibitz.inputs import tidy


def printable(text: str) -> str:
    """Without control characters, but for line breaks and tabs."""
    lines = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    return "".join(one for one in lines if one in "\n\t" or unicodedata.category(one) not in ("Cc", "Cs")).strip()


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def one_line(text: str, length: int) -> str:
    return shortened(tidy(printable(text)), length)
