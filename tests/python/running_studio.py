"""Starts `leakbound studio`, and talks to it as its page does."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

COMMAND = [sys.executable, "-m", "leakbound", "studio"]


class Studio:
    def __init__(self, process, scratch):
        self.process = process
        self.scratch = scratch
        self.address = process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.host, self.port = parts.netloc, parts.port
        self.origin = f"http://{self.host}"
        (self.token,) = parse_qs(parts.query)["token"]

    def send(self, method, path, body=None, headers=(), **query):
        """The status, the body and the headers. A header or a token of None is left out."""
        headers = {"Origin": self.origin, "Content-Type": "application/json", **dict(headers)}
        query = {"token": self.token, **query}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(
                method,
                f"{path}?{urlencode({k: v for k, v in query.items() if v is not None})}",
                body,
                {name: value for name, value in headers.items() if value is not None},
            )
            response = connection.getresponse()
            return response.status, response.read(), response.headers

    def settled(self):
        """The state, once no work is left."""
        while (state := json.loads(self.send("GET", "/state")[1]))["progress"]:
            time.sleep(0.02)
        return state

    def post(self, path, body=None, **query):
        status, answer, _ = self.send("POST", path, body, **query)
        assert status == 200, answer
        return self.settled()

    def choose(self, **changes):
        return self.post("/choices", json.dumps(changes))

    def upload(self, path, action="/table"):
        return self.post(action, Path(path).read_bytes(), name=Path(path).name)

    def files(self):
        return [path for path in self.scratch.rglob("*") if not path.is_dir()]

    def workers(self):
        """The ids of the processes that the studio has started."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for children in lists for child in children.read_text().split()]


@contextlib.contextmanager
def running(scratch, *words, opens_browser=False, **environment):
    """A studio that keeps its temporary files in the new folder `scratch`."""
    scratch.mkdir()
    with subprocess.Popen(
        [*COMMAND, *words, *([] if opens_browser else ["--no-browser"])],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "TMPDIR": str(scratch), **environment},
    ) as process:
        try:
            yield Studio(process, scratch)
        finally:
            process.terminate()
