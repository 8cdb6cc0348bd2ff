"""A running table: the referee, its feed and its page, wired together for `serve` and `demo`."""

from __future__ import annotations

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import click

from kibitz.cli.invite import local_address, phone_addresses, print_invite
from kibitz.cli.practice import panel_cards, practice_editions, practice_kit
from kibitz.cli.store import open_store
from kibitz.device.power import shut_down
from kibitz.device.settings import Settings
from kibitz.device.systemd import Notifier
from kibitz.referee.camera.card_learner import CardLearner
from kibitz.referee.camera.feed import CameraFeed
from kibitz.referee.camera.library import Library
from kibitz.referee.effects import News, Picture
from kibitz.referee.events import Refiled
from kibitz.referee.loop import Loop
from kibitz.referee.matches.open_matches import OpenMatches
from kibitz.referee.panel.presenter import Presenter
from kibitz.referee.ports import Camera, Clock, Panel, Speaker
from kibitz.referee.referee import Referee
from kibitz.referee.table import Table
from kibitz.referee.texts.words import words
from kibitz.rules import GAMES
from kibitz.rules.message import Message, Refusal, say
from kibitz.vision.photo import encode_jpeg, shrunk
from kibitz.web.admissions import Admissions
from kibitz.web.server import listen
from kibitz.web.services import Demo, Services

PHOTO_PX = 1280  # the longer side of a verdict's photo
PIN_RESET_BUTTONS = {"yellow", "red"}  # these alone, so that neither a stuck button nor a box on the panel does it

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Devices:
    camera: Camera | None = None
    panel: Panel | None = None
    speaker: Speaker | None = None
    faults: Sequence[Message] = ()


@contextmanager
def open_services(
    data: Path,
    settings: Settings,
    open_devices: Callable[[], Devices],
    alive: Callable[[], None] = lambda: None,
    clock: Clock = time.monotonic,
) -> Iterator[Services]:
    """The referee runs inside this block. The devices are opened only once the data folder is known to be ours."""
    with ExitStack() as stack:
        store = open_store(data, settings.photo_quota_mb)
        stack.callback(store.close)
        admissions, library, devices = Admissions(data, clock), Library(store.edition_store), open_devices()
        for device in (devices.panel, devices.speaker):
            if device:
                stack.callback(device.close)

        def keep_photo(name: str, picture: Picture) -> None:
            store.photo_store.keep(name, lambda: encode_jpeg(shrunk(picture(), PHOTO_PX)))

        def faults() -> list[Message]:
            return [*store.faults, *devices.faults, *filter(None, [admissions.damage])]

        learner = CardLearner(library, lambda event: loop.post(event))
        stack.callback(learner.close)
        matches = OpenMatches(store.book, store.edition_store, keep_photo)
        table = Table(matches, devices.camera is not None, learner.learn, has_panel=devices.panel is not None)
        if devices.panel and set(devices.panel.held()) == PIN_RESET_BUTTONS:
            table.news.append(News(_remove_pin(admissions), "ask"))
        referee = Referee(table, clock(), faults, shut_down)
        loop: Loop = Loop(referee, Presenter(devices.panel, devices.speaker), clock, alive)
        if devices.camera:
            loop.feed = CameraFeed(devices.camera, library.reader_for_camera, loop.post)
        if devices.panel:
            devices.panel.listen(loop.post)
        loop.start()
        stack.callback(loop.stop)
        yield Services(loop, store, library, admissions, practice_kit, panel_cards, host_names=settings.host_names)


def _remove_pin(admissions: Admissions) -> Message:
    """The way back from a forgotten PIN. It takes a restart, so a guest cannot use it in passing."""
    try:
        admissions.change(pin=None)
    except Refusal as refusal:
        return refusal.message
    return say("pin_was_removed")


def put_in_order(services: Services) -> None:
    """Mends scorebook and editions, and gives a new table the practice kit's editions. That can take seconds."""
    edition_store = services.store.edition_store

    def lacks(game: str) -> bool:
        return all(stored_edition.game != game for stored_edition in edition_store.editions)

    try:
        services.store.book.check()
        edition_store.reindex(services.library.add_file)
        if not edition_store.stocked:
            for data, game, name, facts in practice_editions([game for game in GAMES if lacks(game)]):
                if lacks(game):  # still: one that the owner has taught meanwhile stays the one that is played with
                    edition_store.put(data, game, name, facts)
            edition_store.mark_stocked()
    except Refusal as refusal:
        log.error("The data folder could not be put in order: %s", words(refusal.message))
    services.loop.post(Refiled())


def serve_page(
    services: Services, host: str, port: int, notifier: Notifier | None = None, demo: Demo | None = None
) -> None:
    """Serves until Ctrl-C or SIGTERM."""

    def addresses() -> list[str]:
        return phone_addresses(host, port) or [local_address(host, port)]

    def for_phones() -> str | None:
        return next(iter(phone_addresses(host, port)), None)

    server = listen(replace(services, address=for_phones, demo=demo), host, port)
    port = int(server.getsockname()[1])
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=server.run, name="web", daemon=True).start()
    # A service's output is the journal, where the code that lets a phone in does not belong.
    if "NOTIFY_SOCKET" in os.environ:
        click.echo(f"kibitz is at {' and '.join(addresses())}")
    else:
        print_invite(addresses(), services.admissions.invite)
    if notifier:
        notifier.ready()
    while not stop.wait(1):  # on Windows, Ctrl-C does not interrupt a wait
        pass
    if notifier:
        notifier.stopping()
