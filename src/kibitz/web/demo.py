"""The visitor's hands at the demo's simulated table and panel."""

from __future__ import annotations

from typing import Literal

from flask import Blueprint

from kibitz.inputs import Model, validated
from kibitz.referee.ports import BUTTONS
from kibitz.referee.view_types import View
from kibitz.rules.message import Json, Refusal
from kibitz.web.guards import json_body, require_admitted
from kibitz.web.play import get_view
from kibitz.web.services import Demo, services

routes = Blueprint("demo", __name__)


class _Press(Model):
    button: Literal[BUTTONS]  # type: ignore[valid-type]
    down: bool


class _Seat(Model):
    seat: int | None


class _Gesture(Model):
    gesture: str


@routes.post("/demo/press")
def press() -> Json:
    demo, given = _demo(), validated(_Press, json_body())
    demo.press(given.button, given.down)
    return {}


@routes.post("/demo/seat")
def seat() -> View:
    _demo().sit(validated(_Seat, json_body()).seat)
    return get_view()


@routes.post("/demo/gesture")
def gesture() -> View:
    _demo().act(validated(_Gesture, json_body()).gesture)
    return get_view()


def _demo() -> Demo:
    require_admitted()
    if (demo := services().demo) is None:
        raise Refusal("not_a_demo")
    return demo
