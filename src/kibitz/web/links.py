"""Links and QR codes for other phones. A QR code names an address that a phone can reach, or is not drawn."""

from __future__ import annotations

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from flask import request

from kibitz.rules.message import Json, say
from kibitz.web.services import services

NO_PICTURE = "data:image/svg+xml,%3Csvg%20xmlns='http://www.w3.org/2000/svg'/%3E"


def is_for_phones(address: str) -> bool:
    """Whether the address means the same computer on a phone. localhost and its kin would mean the phone itself."""
    host = (urlsplit(address).hostname or "").rstrip(".")
    with suppress(ValueError):
        number = ip_address(host)
        number = getattr(number, "ipv4_mapped", None) or number
        return not (number.is_loopback or number.is_unspecified)
    return bool(host) and "localhost" not in host.split(".")


def invite_fragment(code: str) -> str:
    """The code follows the #, which browsers keep to themselves, so that it reaches no log."""
    return f"#invite={code}"


def qr_link(fragment: str) -> Json:
    """`{link, qr, fault}` for the page with that `#...`. With a `fault` the link works on this computer alone."""
    address = request.host_url if is_for_phones(request.host_url) else services().address()
    if address is None:
        return {"link": request.host_url + fragment, "qr": NO_PICTURE, "fault": say("no_network").as_json()}
    link = address + fragment
    return {"link": link, "qr": segno.make(link, micro=False).svg_data_uri(scale=6, light="white"), "fault": None}
