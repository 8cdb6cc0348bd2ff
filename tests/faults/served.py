"""`kibitz serve` as a process of its own, on the loopback address."""

import json
import multiprocessing
import os
import re
from http.client import HTTPConnection

from kibitz.cli import main
from kibitz.scorebook.edition_store import EditionStore
from kibitz.web.app import API

COOKIE = {"Cookie": "kibitz_phone=test"}
# Forked from a process that has done the imports, which are most of a start.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["kibitz.cli.serve"])


def _serve(data, output):
    os.dup2(output.fileno(), 1)
    main(["serve", "--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", str(data)])


class Served:
    def __init__(self, data):
        if not data.exists():
            data.mkdir()
            EditionStore(data / "editions").mark_stocked()
        self._output, output = PROCESSES.Pipe(duplex=False)
        self.process = PROCESSES.Process(target=_serve, args=(data, output), daemon=True)
        self.process.start()
        output.close()

    def ready(self):
        printed = b""
        while b"Score sheets" not in printed:
            if not (more := os.read(self._output.fileno(), 4096)):
                raise ConnectionError("it ended before it was ready")
            printed += more
        port, self.invite = re.search(r":(\d+)/#invite=(\S+)", printed.decode()).groups()
        self.port = int(port)
        return self

    def connection(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=30)

    def ask(self, path, document=None):
        connection = self.connection()
        try:
            connection.request("POST" if document else "GET", API + path, document and json.dumps(document), COOKIE)
            return json.load(connection.getresponse())
        finally:
            connection.close()

    def end(self):
        self.process.kill()
        self.process.join()
        self._output.close()
