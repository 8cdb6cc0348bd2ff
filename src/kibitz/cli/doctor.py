from __future__ import annotations

import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import click

from kibitz.cli.each import FILE
from kibitz.cli.options import data_option, settings_option
from kibitz.device.cameras import open_camera
from kibitz.device.checkup import machine
from kibitz.device.checkup.finding import Finding, Level
from kibitz.device.checkup.picture import check_exposure, check_focus, check_glare
from kibitz.device.checkup.size import check_size
from kibitz.device.checkup.wiring import check_pins, walk_through
from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings, load_settings
from kibitz.referee.ports import CAMERA_STARTING, Camera, CameraFault
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal, say
from kibitz.scorebook.edition_store import EditionStore
from kibitz.vision.edition import Edition, decode_edition, load_edition
from kibitz.vision.photo import Image

MARKS: dict[Level, tuple[str, str | None]] = {
    "ok": ("ok", "green"),
    "skipped": ("-", None),
    "warning": ("warning", "yellow"),
    "fault": ("FAULT", "red"),
}


@click.command()
@click.option("--panel", "walk", is_flag=True, help="Also walk through every button and LED.")
@data_option
@settings_option
@click.option("--camera", "spec", help="As for `kibitz serve`. The default is the settings' camera.")
@click.option(
    "--edition", "edition_files", type=FILE, multiple=True, help="Look for this edition, not the stored ones."
)
def doctor(
    walk: bool, data: Path, settings_file: Path | None, spec: str | None, edition_files: tuple[Path, ...]
) -> None:
    """Check camera, light, pins, disk and clock. Exits with 1 on a fault."""
    settings = load_settings(settings_file)
    editions, damage = ([load_edition(path) for path in edition_files], []) if edition_files else _stored_editions(data)
    camera = open_camera(settings.camera if spec is None else spec, settings)
    faults = 0
    for finding in chain(damage, _camera(camera, editions), _machine(data, settings), _panel(settings, walk)):
        mark, colour = MARKS[finding.level]
        click.echo(f"{click.style(f'{mark:8}', fg=colour)}{words(finding.message, settings.language)}")
        if isinstance(said := finding.message.values.get("cause"), str):
            logging.getLogger(__name__).warning("For a bug report: %s", said)
        faults += finding.level == "fault"
    click.echo(words(say("doctor_faults", count=faults) if faults else say("doctor_no_faults"), settings.language))
    if faults:
        raise SystemExit(1)


def _stored_editions(data: Path) -> tuple[list[Edition], list[Finding]]:
    """The edition that each game was last played with, and whatever is damaged. Nothing is written."""
    if not os.access(data, os.R_OK | os.X_OK):  # the disk's check says why
        return [], []
    edition_store = EditionStore(data / "editions")
    editions, damage = {}, [edition_store.damage] if edition_store.damage else []
    for stored_edition in edition_store.editions:
        try:
            stored = edition_store.read(stored_edition.id)
            if stored_edition.game not in editions:
                editions[stored_edition.game] = decode_edition(stored).renamed(stored_edition.name)
        except Refusal as refusal:
            damage.append(refusal.message)
    return list(editions.values()), [Finding("fault", message) for message in damage]


def _camera(camera: Camera | None, editions: Sequence[Edition]) -> Iterator[Finding]:
    """The picture is neither shown nor saved: it could give away a seal."""
    if camera is None:
        yield Finding("skipped", say("doctor_no_camera"))
        return
    try:
        with closing(camera):
            image = _first_picture(camera)
    except CameraFault as fault:
        held = fault.message.code == "camera_busy" and machine.service_is_running()
        yield Finding("skipped", say("doctor_service_has_camera")) if held else Finding("fault", fault.message)
        return
    yield Finding("ok", say("doctor_camera_ok", width=image.shape[1], height=image.shape[0]))
    yield from (check(image) for check in (check_exposure, check_focus, check_glare))
    yield from check_size(image, editions)


def _first_picture(camera: Camera) -> Image:
    while True:  # a camera that takes too long to start reports itself as hung
        try:
            return camera.capture().image
        except CameraFault as fault:
            if fault.message != CAMERA_STARTING:
                raise


def _machine(data: Path, settings: Settings) -> Iterator[Finding]:
    yield machine.check_disk(data, settings)
    yield machine.check_clock(data, time.time())
    yield machine.check_power()
    yield machine.check_speech(settings)


def _panel(settings: Settings, walk: bool) -> Iterator[Finding]:
    if settings.panel is False and not walk:
        yield Finding("skipped", say("doctor_panel_off"))
        return
    with closing(open_panel(settings)) as panel:
        finding = check_pins(panel, settings)
        if finding.message.code == "panel_busy" and machine.service_is_running():
            finding = Finding("skipped", say("doctor_service_has_pins"))
        if walk and panel.is_mock:  # the walk was asked for and cannot be done
            yield Finding("fault", finding.message)
            return
        yield finding
        if walk:
            yield from walk_through(panel, settings, lambda request: click.echo(words(request, settings.language)))
