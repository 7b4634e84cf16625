"""Starts the studio from the command line, and deletes its files when it ends."""

import argparse
import contextlib
import logging
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import NoReturn

import waitress

from leakbound._base._errors import InputError
from leakbound._base._paths import quoted
from leakbound._studio._desk import Desk
from leakbound._studio._folder import MOST_UPLOAD_BYTES, link_table
from leakbound._studio._server import make_app

_LOOPBACK = "127.0.0.1"
_LAST_PORT = 65535
_BAD_INPUT = 2
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "leakbound studio",
        description="Open a page that takes a table from its file to a release",
        allow_abbrev=False,
    )
    parser.add_argument("table", nargs="?", metavar="TABLE", help="Open this table at once")
    parser.add_argument(
        "--port", type=int, default=0, metavar="N", help="Listen on this port; by default, any"
    )
    parser.add_argument("--no-browser", action="store_true", help="Only print the page's address")
    return parser.parse_args(words)


def _table_at(name: str) -> Path:
    path = Path(os.path.abspath(name))
    if not path.exists():
        raise InputError(f"{quoted(name)} does not exist")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{quoted(name)} cannot be read twice; save it as a file first")
    return path


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise InputError(f"a port is a number from 0 to {_LAST_PORT}")
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on port {port}: {cause}; choose another") from None


def _open_browser(address: str, folder: Path) -> None:
    """Other users can see a browser's command line, so it gets a private file and not the token."""
    page = folder / "studio.html"
    page.write_text(f'<!DOCTYPE html><meta http-equiv="refresh" content="0;url={address}">')
    # A browser that runs in the terminal does not return until it is closed.
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def _end(number: int, frame: object) -> NoReturn:
    # A second Ctrl-C must not stop the files from being deleted.
    for each in _ENDING_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise SystemExit(0)


def _serve(table: Path | None, listener: socket.socket, opens_browser: bool) -> None:
    host = f"{_LOOPBACK}:{listener.getsockname()[1]}"
    token = secrets.token_urlsafe(32)
    address = f"http://{host}/?token={token}"
    os.umask(0o077)
    for number in _ENDING_SIGNALS:
        signal.signal(number, _end)
    # It would warn whenever the page asks for several files at once.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="leakbound-studio-") as folder,
        contextlib.closing(Desk(Path(folder).resolve())) as desk,
    ):
        if table:
            desk.open(link_table(table, desk.folder))
        print(address, flush=True)
        print(
            "leakbound: the studio is at that address. Ctrl-C ends it, and deletes whatever you "
            "have not downloaded.",
            file=sys.stderr,
        )
        if opens_browser:
            _open_browser(address, desk.folder)
        waitress.serve(
            make_app(desk, host, token),
            sockets=[listener],
            # It refuses a body of this size or more, before it stores any of it.
            max_request_body_size=MOST_UPLOAD_BYTES + 1,
        )


def main(words: list[str]) -> int:
    """Run the studio until a signal ends it. `words` are those after ``studio``."""
    arguments = _parse(words)
    try:
        table = None if arguments.table is None else _table_at(arguments.table)
        _serve(table, _listen(arguments.port), not arguments.no_browser)
    except InputError as error:
        print(f"leakbound: {error}", file=sys.stderr)
        return _BAD_INPUT
    return 0
