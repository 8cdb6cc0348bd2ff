"""macOS and Windows, as far as Linux can play them: each process here starts with what only Unix has hidden."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import platformdirs
import pytest

from kibitz.device.data_folder import default_folder

# What Python lacks on Windows. The libraries that choose by system load first: here they rightly choose Linux's way.
HIDE_UNIX = """
import os, select, signal, socket, subprocess, sys, time
import filelock, numpy, psutil
for name in ("fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"):
    sys.modules[name] = None
for module, names in {
    os: "chown fchdir fork geteuid getgid getloadavg killpg mkfifo nice O_PATH sched_getaffinity statvfs sync uname",
    select: "epoll poll",
    signal: "alarm pause setitimer SIGALRM SIGHUP SIGPIPE SIGUSR1",
    socket: "AF_UNIX MSG_DONTWAIT TCP_USER_TIMEOUT",
    time: "clock_gettime tzset",
}.items():
    for name in names.split():
        delattr(module, name)
"""
IMPORT_ALL = """
import importlib, os, pkgutil, kibitz
assert not hasattr(os, "nice")
for module in pkgutil.walk_packages(kibitz.__path__, "kibitz."):
    if module.name != "kibitz.__main__":
        importlib.import_module(module.name)
"""


@pytest.fixture(autouse=True)
def without_unix(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(HIDE_UNIX)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{Path(__file__).parents[2]}", prepend=os.pathsep)


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def test_every_module_loads():
    done = python("-c", IMPORT_ALL)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_demo_plays_to_its_end():
    done = python("-m", "kibitz", "demo", "--game", "leaves", "--json", "--seed", "1")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["refused"] == []


def test_the_page_is_served_and_the_data_folder_is_held(tmp_path):
    serve = [
        "-m",
        "kibitz",
        "serve",
        "--camera",
        "none",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--data",
        tmp_path / "d",
    ]
    with subprocess.Popen([sys.executable, *serve], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[\d.:]+/", server.stdout.readline())[0]
            with urlopen(f"{address}static/js/main.js") as script:
                assert script.headers.get_content_type() == "text/javascript"
            second = python(*serve)
            assert (second.returncode, "already" in second.stderr) == (1, True), second.stderr
        finally:
            server.terminate()
    assert server.returncode == 0


def test_a_camera_process_delivers(tmp_path):
    (orders := tmp_path / "orders").write_text("work")
    script = f"""
import functools, pathlib
from kibitz.device.camera_process import CameraProcess
from tests.device.moody_camera import MoodyCamera
camera = CameraProcess(functools.partial(MoodyCamera, pathlib.Path({str(orders)!r})), patience=60)
print(camera.capture().image.shape)
camera.close()
"""
    assert python("-c", script).stdout == "(1232, 1640, 3)\n"


def test_the_practice_editions_are_drawn_in_their_process():
    done = python("-c", "from kibitz.cli.practice import practice_editions as drawn; print(drawn(['mirror'])[0][1])")
    assert done.stdout == "mirror\n", done.stderr


def test_a_data_folder_stays_where_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "STATE_DIRECTORY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: tmp_path / "Library" / name)
    usual = tmp_path / ".local/share/kibitz"
    monkeypatch.setattr(sys, "platform", "linux")
    assert default_folder() == usual
    monkeypatch.setattr(sys, "platform", "darwin")
    assert default_folder() == tmp_path / "Library/kibitz"
    usual.mkdir(parents=True)
    assert default_folder() == usual
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/kibitz")
    assert default_folder() == Path("/var/lib/kibitz")
