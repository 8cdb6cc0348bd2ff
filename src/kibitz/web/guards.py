"""What a request has to pass: its host, its origin, its size, its phone."""

from __future__ import annotations

import hashlib
import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from flask import Response, g, request

from kibitz.inputs import bad_value, parse_json
from kibitz.referee.commands.order import Viewer
from kibitz.rules.message import Json, Refusal, say
from kibitz.web.limits import MAX_COMMAND_BYTES
from kibitz.web.services import services

COOKIE = "kibitz_phone"
COOKIE_SECONDS = 400 * 24 * 3600  # it only names the phone; how long that is admitted is up to `Admissions`
PIN_HEADER = "X-Kibitz-Pin"
HOME_SUFFIXES = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".fritz.box")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_request() -> None:
    """A foreign host name is how another site would reach this server through a visitor's browser."""
    if not _is_ours(_part(f"//{request.host}", "hostname")):
        raise Refusal("foreign_host", host=request.host[:80])
    if not request.path.startswith("/api/"):
        return
    source = request.headers.get("Origin") or request.headers.get("Referer")
    if (source and _part(source, "netloc") != request.host.lower()) or request.headers.get(
        "Sec-Fetch-Site"
    ) == "cross-site":
        raise Refusal("foreign_site")
    if request.method not in ("GET", "HEAD"):
        services().changes.spend(request.remote_addr or "")


def finish_response(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.path.startswith("/api/"):
        response.headers["Cache-Control"] = "no-store"
    if "new_token" in g:
        response.set_cookie(COOKIE, g.new_token, max_age=COOKIE_SECONDS, httponly=True, samesite="Strict")
    return response


def phone() -> str:
    """Names the asking phone, which gets a cookie if it has none."""
    return phone_of(request.cookies.get(COOKIE) or g.setdefault("new_token", secrets.token_urlsafe(24)))


def phone_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


def viewer() -> Viewer:
    own = phone() if request.cookies.get(COOKIE) or "new_token" in g else None
    return Viewer(own, services().admissions.admitted(own))


def require_admitted() -> Viewer:
    if not (asking := viewer()).admitted:
        raise Refusal("not_admitted")
    return asking


def require_owner() -> None:
    require_admitted()
    services().admissions.require_pin(request.headers.get(PIN_HEADER))


def gave_pin() -> bool:
    """A wrong one is refused. While no PIN is set every phone is the owner's, so none can prove anything."""
    if not (services().admissions.has_pin and request.headers.get(PIN_HEADER)):
        return False
    require_owner()
    return True


def require_pictures() -> None:
    """For every route that could show the standing pieces."""
    require_admitted()
    if services().loop.snapshot.secret:
        raise Refusal("secret_until_end")


def limit_body(limit: int) -> None:
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        raise Refusal("request_too_large", kilobytes=limit // 1000)


def body(limit: int) -> bytes:
    limit_body(limit)
    return request.get_data(cache=False)


def json_body(limit: int = MAX_COMMAND_BYTES) -> Json:
    document = parse_json(body(limit))
    if not isinstance(document, dict):
        raise bad_value("", say("value_not_an_object"))
    return document


def _part(url: str, name: str) -> str:
    try:
        return str(getattr(urlsplit(url), name) or "").lower()
    except ValueError:
        return ""


def _is_ours(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        machine = socket.gethostname().lower().partition(".")[0]
        known = {"localhost", *(machine + suffix for suffix in HOME_SUFFIXES), *map(str.lower, services().host_names)}
        return host.rstrip(".") in known
    return True
