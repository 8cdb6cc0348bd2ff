"""Where score sheets, editions and photos are kept unless `--data` says otherwise."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import platformdirs


def default_folder() -> Path:
    """A folder in Linux's place is used on any system, since earlier releases put it there on a Mac too."""
    if state := os.environ.get("STATE_DIRECTORY"):  # systemd's
        return Path(state)
    as_on_linux = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "kibitz"
    if sys.platform == "linux" or as_on_linux.is_dir():
        return as_on_linux
    return platformdirs.user_data_path("kibitz", appauthor=False)
