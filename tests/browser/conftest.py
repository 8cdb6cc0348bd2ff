"""A real kibitz process and real Chromium phones, under a host name that browsers do not count as secure."""

import os
import re
import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.phone import Phone

HOST = f"{socket.gethostname().lower().partition('.')[0]}.local"
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class Server:
    def __init__(self, *arguments):
        self._arguments, self.port = arguments, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "kibitz", *self._arguments, "--host", "127.0.0.1", "--port", str(self.port)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"TZ": "UTC"})
        self.port, self.invite = re.search(r":(\d+)/(#invite=\S+)", self._process.stdout.readline()).groups()
        self.address = f"http://{HOST}:{self.port}/"

    def kill(self):
        with self._process:
            self._process.kill()


@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
        chromium = playwright.chromium.launch(executable_path=installed, args=[rules, "--no-proxy-server"])
        yield chromium
        chromium.close()


@pytest.fixture
def serve(tmp_path):
    servers = []

    def started(*arguments):
        servers.append(Server(*arguments, "--data", str(tmp_path / f"data{len(servers)}")))
        return servers[-1]

    yield started
    for server in servers:
        server.kill()


@pytest.fixture
def table(serve):
    return serve("serve", "--camera", "none")


@pytest.fixture
def table_with_panel(serve, tmp_path):
    (settings := tmp_path / "settings.toml").write_text("panel = true")
    return serve("serve", "--camera", "none", "--settings", str(settings))


@pytest.fixture
def phone(browser, serve):
    """Opens phones. The test fails if one of them has had an error in its console."""
    phones = []

    def opened(server, admitted=True, **options):
        phones.append(Phone(browser, server.address + (server.invite if admitted else ""), PATIENCE_MS, **options))
        return phones[-1]

    yield opened
    errors = [error for one in phones for error in one.errors]
    for one in phones:
        one.page.context.close()
    assert errors == []
