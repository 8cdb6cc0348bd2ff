from __future__ import annotations

import logging
import threading
from pathlib import Path

import click

from kibitz.cli.invite import EVERYWHERE
from kibitz.cli.options import data_option, port_option, settings_option
from kibitz.cli.wiring import Devices, open_services, put_in_order, serve_page
from kibitz.device.cameras import open_camera
from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings, load_settings
from kibitz.device.speech import open_speaker
from kibitz.device.systemd import Notifier
from kibitz.referee.ports import Panel
from kibitz.rules.message import Message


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
        panel, faults = _panel_and_faults(settings)
        return Devices(open_camera(camera or settings.camera, settings), panel, open_speaker(settings), faults)

    with open_services(data.absolute(), settings, open_devices, notifier.feed) as services:
        threading.Thread(target=put_in_order, args=(services,), name="order", daemon=True).start()
        serve_page(services, host, settings.port if port is None else port, notifier)


def _panel_and_faults(settings: Settings) -> tuple[Panel | None, list[Message]]:
    """None where nobody can press a button, with the fault if there should be some."""
    if settings.panel is False:
        return None, []
    panel = open_panel(settings)
    if panel.fault:
        logging.getLogger(__name__).warning("The pins cannot be used: %s", panel.fault.values.get("cause", "busy"))
    elif settings.panel or not panel.is_mock:
        return panel, []
    panel.close()
    return None, [panel.fault] if panel.fault else []
