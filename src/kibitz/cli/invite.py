from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import click
import segno

from kibitz.cli.each import FILE
from kibitz.cli.options import data_option, port_option, settings_option
from kibitz.device.addresses import HOTSPOT_ADDRESS, own_addresses, page_addresses
from kibitz.device.settings import load_settings
from kibitz.inputs import blaming, write_atomically
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal, say
from kibitz.scorebook.store import make_folder
from kibitz.web.admissions import Admissions
from kibitz.web.links import invite_fragment, is_for_phones

EVERYWHERE = "0.0.0.0"


@click.command()
@data_option
@port_option
@settings_option
@click.option("--out", type=FILE, help="Also write the QR code to this PNG file, for printing.")
def invite(data: Path, port: int | None, settings_file: Path | None, out: Path | None) -> None:
    """Show the page's address, and the QR code that lets a phone in."""
    port = port or load_settings(settings_file).port
    make_folder(data)
    code = Admissions(data).invite
    if not (addresses := list(filter(is_for_phones, page_addresses(port)))):
        if out:
            raise Refusal("no_network")
        click.echo(f"{words(say('no_network'))} The page's address will end in /{invite_fragment(code)}")
        return
    print_invite(addresses, code, always_draw=True)
    if not own_addresses():
        click.echo(words(say("no_network_yet")), err=True)
    if out:
        segno.make(addresses[0] + invite_fragment(code), micro=False).save(png := io.BytesIO(), kind="png", scale=12)
        with blaming(out):
            write_atomically(out, png.getvalue())


def phone_addresses(host: str, port: int) -> list[str]:
    """Where phones reach a server that listens there. Empty with no network, or where it is for this computer alone."""
    if host in (EVERYWHERE, "::", ""):
        return list(filter(is_for_phones, page_addresses(port))) if own_addresses() else []
    return list(filter(is_for_phones, [_address(host, port)]))


def local_address(host: str, port: int) -> str:
    """Where a browser on this computer reaches it."""
    return _address("127.0.0.1" if host in (EVERYWHERE, "") else host, port)


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def print_invite(addresses: Sequence[str], code: str, always_draw: bool = False) -> None:
    link = addresses[0] + invite_fragment(code)
    if is_for_phones(link) and (always_draw or sys.stdout.isatty()):
        segno.make(link, micro=False).terminal(drawing := io.StringIO(), compact=True)
        click.echo(drawing.getvalue().encode())
    click.echo(f"Open {link} to play.")
    click.echo(f"Score sheets are at {' and '.join(addresses)}")
    if not is_for_phones(link):
        click.echo(words(say("no_network")))
    if any(urlsplit(address).hostname == HOTSPOT_ADDRESS for address in addresses):
        click.echo(words(say("hotspot_mobile_data")))
