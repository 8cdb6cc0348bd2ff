"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE
from kibitz.device.data_folder import default_folder

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=default_folder,
    help="The folder of score sheets, editions and photos.  [default: ~/.local/share/kibitz on Linux]",
)
settings_option = click.option("--settings", "settings_file", type=FILE, help="A TOML file of pins and other settings.")
port_option = click.option("--port", type=click.IntRange(0, 65535), help="The page's port.  [default: 8080]")
