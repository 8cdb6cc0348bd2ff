from __future__ import annotations

import json
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import click

from kibitz.cli.options import port_option
from kibitz.cli.store import open_store
from kibitz.cli.wiring import Devices, open_services, serve_page
from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.referee.commands.order import parse_order
from kibitz.referee.virtual import VirtualTable
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.records import Record
from kibitz.simulator.demo import NAMES, Demo, DemoCamera, VirtualDemo, start_command
from kibitz.simulator.demo_box import boxed_table
from kibitz.simulator.editions import built_in


@click.command()
@click.option("--game", type=click.Choice(GAMES, case_sensitive=False), default=GAMES[0], show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Play with no page and no waiting, and print the result.")
@click.option("--seed", type=int, help="With --json, the same seed plays the same match.")
@port_option
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets in every phone on the network.  [default: localhost]")
@click.option("--data", type=click.Path(path_type=Path), help="Keep the score sheets here.  [default: not kept]")
def demo(game: str, as_json: bool, seed: int | None, port: int | None, host: str, data: Path | None) -> None:
    """Referee a simulated table. Needs no hardware."""
    with tempfile.TemporaryDirectory(prefix="kibitz-demo-") as scratch:
        folder = data.absolute() if data else Path(scratch)
        if as_json:
            click.echo(json.dumps(_play_at_once(game, seed, folder)))
        else:
            _play_on_the_page(game, seed, folder, host, Settings().port if port is None else port)


def _play_at_once(game: str, seed: int | None, folder: Path) -> Json:
    with ExitStack() as stack:
        table = VirtualTable(built_in(game), stack.enter_context(closing(open_store(folder))).book)
        panel = stack.enter_context(closing(open_panel(Settings(), mock=True, clock=table.clock)))
        table.connect(panel)
        for command in _opening(game, table.snapshot.record):
            if refused := table.command(command):
                raise Refusal(refused.code, **refused.values)
        VirtualDemo(Demo(game, panel, seed), table).play_to_the_end()
        return table.result() | {"refused": []}


def _play_on_the_page(game: str, seed: int | None, folder: Path, host: str, port: int) -> None:
    panel = open_panel(Settings(), mock=True)
    table = Demo(game, panel, seed, boxed_table(game))
    camera = DemoCamera(table)
    with open_services(folder, Settings(), lambda: Devices(camera, panel)) as services:
        loop = services.loop
        commands = _opening(game, loop.snapshot.record)
        for one in GAMES:
            services.library.add(built_in(one))
        for command in commands:
            loop.submit(parse_order(command, loop.clock()))
        camera.connect(lambda: loop.snapshot)
        serve_page(services, host, port, demo=table)


def _opening(game: str, last: Record | None) -> list[Json]:
    """A demo that was cut off is abandoned. Simulated players must not take over a match of real ones."""
    if last is None or last.standing.over:
        return [start_command(game)]
    if any(player.name not in NAMES for player in last.setup.players):
        raise Refusal("demo_real_match")
    return [{"do": "abandon"}, start_command(game)]
