"""Letting phones in, and the owner's settings."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from flask import Blueprint
from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.events import Knock
from kibitz.referee.view_types import View
from kibitz.rules.message import Json
from kibitz.web.admissions import SAME_PIN
from kibitz.web.guards import json_body, phone, require_admitted, require_owner
from kibitz.web.links import invite_fragment, qr_link
from kibitz.web.play import get_view
from kibitz.web.services import services

routes = Blueprint("access", __name__)


class _Admission(Model):
    invite: Annotated[str, Field(max_length=100)]


class _Settings(Model):
    pin: Annotated[str, Field(pattern=r"^[0-9]{4,12}$")] | None = None
    end_evening: bool = False
    new_invite: bool = False


@routes.post("/admission")
def admission() -> View:
    services().admissions.redeem(phone(), validated(_Admission, json_body()).invite)
    return get_view()


@routes.post("/knock")
def knock() -> View:
    parts, own = services(), phone()
    if parts.demo:
        parts.admissions.admit(own)  # the demo's panel is on the page, so whoever sees the page is at the panel
    else:
        parts.loop.submit(Knock(own, partial(parts.admissions.admit, own)))
    return get_view()


@routes.get("/invite")
def invite() -> Json:
    require_admitted()
    return qr_link(invite_fragment(services().admissions.guest_code(phone())))


@routes.get("/invite/printed")
def printed_invite() -> Json:
    require_owner()
    return qr_link(invite_fragment(services().admissions.invite))


@routes.get("/settings")
def settings() -> Json:
    return {"has_pin": services().admissions.has_pin}


@routes.patch("/settings")
def change_settings() -> Json:
    require_owner()
    admissions, wanted = services().admissions, validated(_Settings, json_body())
    pin = wanted.pin if "pin" in wanted.model_fields_set else SAME_PIN
    admissions.change(pin, phone() if wanted.end_evening or wanted.new_invite else None, wanted.new_invite)
    return settings() | ({"invite": qr_link(invite_fragment(admissions.invite))} if wanted.new_invite else {})
