"""A reading as `kibitz read` and the teaching trial give it."""

from __future__ import annotations

from kibitz.referee.texts.words import words
from kibitz.rules.message import Json
from kibitz.vision.reading import Reading


def reading_report(reading: Reading) -> Json:
    if reading.status == "ok":
        return {"status": "ok", **reading.findings()}
    if reading.status == "unsure" and reading.doubt:
        return {"status": "unsure", "reason": words(reading.doubt), "doubt": reading.doubt.as_json()}
    return {"status": reading.status}
