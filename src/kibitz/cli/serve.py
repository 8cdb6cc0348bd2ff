from __future__ import annotations

import logging
import threading
from pathlib import Path

import click

from kibitz.cli.options import data_option, port_option, settings_option
from kibitz.cli.wiring import EVERYWHERE, Devices, open_services, put_in_order, serve_page
from kibitz.device.cameras import open_camera
from kibitz.device.panel import open_panel
from kibitz.device.settings import load_settings
from kibitz.device.speech import open_speaker
from kibitz.device.systemd import Notifier


@click.command()
@click.option(
    "--camera",
    help="auto, pi, usb, usb:N, an MJPEG or RTSP address, a video, a folder of photos, or none.  [default: auto]",
)
@port_option
@click.option("--host", default=EVERYWHERE, help="The address to listen on.  [default: all]")
@data_option
@settings_option
def serve(camera: str | None, port: int | None, host: str, data: Path, settings_file: Path | None) -> None:
    """Referee the real table."""
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    settings, notifier = load_settings(settings_file), Notifier()

    def open_devices() -> Devices:
        panel = open_panel(settings)
        faults = [panel.fault] if panel.fault else []
        return Devices(open_camera(camera or settings.camera, settings), panel, open_speaker(settings), faults)

    with open_services(data.absolute(), settings, open_devices, notifier.feed) as services:
        threading.Thread(target=put_in_order, args=(services,), name="order", daemon=True).start()
        serve_page(services, host, settings.port if port is None else port, notifier)
