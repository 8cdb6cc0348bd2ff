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
from kibitz.device.addresses import HOTSPOT_ADDRESS, page_addresses
from kibitz.device.settings import load_settings
from kibitz.inputs import blaming, write_atomically
from kibitz.referee.texts.words import words
from kibitz.rules.message import say
from kibitz.scorebook.store import make_folder
from kibitz.web.access import invite_link
from kibitz.web.admissions import Admissions


@click.command()
@data_option
@port_option
@settings_option
@click.option("--out", type=FILE, help="Also write the QR code to this PNG file, for printing.")
def invite(data: Path, port: int | None, settings_file: Path | None, out: Path | None) -> None:
    """Show the page's address, and the QR code that lets a phone in."""
    addresses = page_addresses(port or load_settings(settings_file).port)
    make_folder(data)
    code = Admissions(data).invite
    print_invite(addresses, code, always_draw=True)
    if out:
        segno.make(invite_link(addresses[0], code), micro=False).save(png := io.BytesIO(), kind="png", scale=12)
        with blaming(out):
            write_atomically(out, png.getvalue())


def print_invite(addresses: Sequence[str], code: str, always_draw: bool = False) -> None:
    link = invite_link(addresses[0], code)
    if always_draw or sys.stdout.isatty():
        segno.make(link, micro=False).terminal(drawing := io.StringIO(), compact=True)
        click.echo(drawing.getvalue().encode())
    click.echo(f"Open {link} to play.")
    click.echo(f"Score sheets are at {' and '.join(addresses)}")
    if any(urlsplit(address).hostname == HOTSPOT_ADDRESS for address in addresses):
        click.echo(words(say("hotspot_mobile_data")))
