"""The command line, and the only place where the rooms are wired together."""

from __future__ import annotations

import importlib
from typing import Any

import click

from kibitz.device.heap import tune_heap
from kibitz.inputs import BadFile
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal

COMMANDS = ("demo", "serve", "teach", "read", "propose", "replay", "import", "invite", "doctor", "kit", "bench")


def one_line(error: BadFile | Refusal) -> str:
    cause = words(error.message)
    return " ".join((f"{error.path}: {cause}" if isinstance(error, BadFile) else cause).splitlines())


class _Commands(click.Group):
    """Imports only the command that runs, which keeps start-up short on a Pi."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = "import_plays" if cmd_name == "import" else cmd_name  # Python keeps that word for itself
        command: click.Command = getattr(importlib.import_module(f"kibitz.cli.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BadFile, Refusal) as error:
            raise click.ClickException(one_line(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="kibitz")
def main() -> None:
    """A camera referee for Reflection, Bunte Blätter and Mirror, Mirror."""
    tune_heap()
