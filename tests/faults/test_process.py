"""What only the real server shows."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from kibitz.web.app import API
from kibitz.web.limits import MAX_STREAMS
from kibitz.web.server import LARGEST_BODY
from tests.faults.served import COOKIE, Served


@pytest.fixture
def served(tmp_path):
    served = Served(tmp_path / "data").ready()
    served.ask("/admission", {"invite": served.invite})
    yield served
    served.end()


@pytest.mark.parametrize(
    ("folder", "cause"), [("data", "already running on"), ("other", "another program uses that port")]
)
def test_a_second_copy_says_why_it_stops_and_harms_nothing(served, tmp_path, folder, cause):
    options = ["--camera", "none", "--host", "127.0.0.1", "--port", str(served.port), "--data", tmp_path / folder]
    second = subprocess.run([sys.executable, "-m", "kibitz", "serve", *options], capture_output=True, text=True)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1) and cause in second.stderr
    assert served.ask("/commands", {"do": "choose", "game": "pad"})["chosen"] == "pad"


def test_open_streams_neither_starve_a_command_nor_hold_up_the_end(served):
    connections = [served.connection() for _ in range(MAX_STREAMS + 1)]
    streams = []
    for connection in connections:
        connection.request("GET", f"{API}/events")
        streams.append(connection.getresponse())
    assert [stream.status for stream in streams] == [200] * MAX_STREAMS + [503]
    served.ask("/commands", {"do": "choose", "game": "pad"})
    for stream in streams[:-1]:
        assert any(json.loads(line[5:]).get("chosen") for line in stream if line.startswith(b"data:"))
    served.process.terminate()
    served.process.join(30)
    assert served.process.exitcode == 0
    for connection in connections:
        connection.close()


@pytest.mark.parametrize(("path", "headers"), [("/commands", COOKIE), ("/restore", {})])
def test_a_huge_body_is_refused_before_it_is_sent(served, path, headers):
    connection = served.connection()
    connection.request("POST", API + path, headers=headers | {"Content-Length": str(LARGEST_BODY)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_huge_backup_is_taken_in_from_an_admitted_phone(served):
    connection = served.connection()
    connection.request("POST", f"{API}/restore", bytes(LARGEST_BODY), COOKIE)
    assert json.load(connection.getresponse())["error"]["code"] == "not_a_backup"
    connection.close()


@pytest.mark.parametrize("said", [b"", b"GET / HT"])
def test_idle_connections_shut_out_neither_a_new_phone_nor_an_open_page(served, said):
    with ExitStack() as stack:
        (page := stack.enter_context(closing(served.connection()))).request("GET", f"{API}/events")
        stream = page.getresponse()
        for _ in range(450):
            stack.enter_context(socket.create_connection(("127.0.0.1", served.port), timeout=30)).sendall(said)
        assert served.ask("/commands", {"do": "choose", "game": "pad"})["chosen"] == "pad"
        assert any(json.loads(line[5:]).get("chosen") for line in stream if line.startswith(b"data:"))
