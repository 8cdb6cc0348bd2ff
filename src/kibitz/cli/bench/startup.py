"""How soon `kibitz serve` answers, and how large it gets while it stocks a new data folder."""

from __future__ import annotations

import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing

from kibitz.cli.bench.memory import MOST_MEGABYTES, peak_megabytes
from kibitz.cli.bench.running_table import LOOPBACK
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal
from kibitz.simulator.bench.figure import Figure

MOST_SECONDS = 2
STARTS = 3
LOOK_EVERY_S = 0.2
STOCKED_WITHIN_S = 120.0


def startup_figures() -> Iterator[Figure]:
    baseline = min(_import_seconds() for _ in range(STARTS))
    with tempfile.TemporaryDirectory(prefix="kibitz-bench-") as folder:
        seconds, peaks = zip(*(_start(folder) for _ in range(STARTS)), strict=True)
    yield Figure("importing OpenCV and Flask alone", baseline, "s")
    yield Figure(f"server: first answer, slowest of {STARTS} starts", max(seconds), "s", MOST_SECONDS)
    yield Figure("server: the same against that import", max(seconds) / baseline, "times")
    yield Figure("server: most memory at the first start", peaks[0], "MB", MOST_MEGABYTES)


def _import_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import cv2, flask"], check=True)
    return time.perf_counter() - start


def _start(folder: str) -> tuple[float, float]:
    options = ["--camera", "none", "--host", LOOPBACK, "--port", "0", "--data", folder]
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "kibitz", "serve", *options], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            if not (address := re.search(rb":(\d+)/", server.stdout.readline())):
                raise Refusal("bench_no_server")
            _get(port := int(address[1]), "view")
            seconds = time.perf_counter() - start
            while len(_get(port, "editions")["editions"]) < len(GAMES):
                if time.perf_counter() - start > STOCKED_WITHIN_S:
                    raise Refusal("bench_no_server")
                time.sleep(LOOK_EVERY_S)
            return seconds, peak_megabytes(server.pid)
        finally:
            server.terminate()


def _get(port: int, route: str) -> Json:
    with closing(http.client.HTTPConnection(LOOPBACK, port)) as connection:
        connection.request("GET", f"/api/v1/{route}")
        answer: Json = json.load(connection.getresponse())
        return answer
