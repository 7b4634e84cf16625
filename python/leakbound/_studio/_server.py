"""The addresses that the page uses."""

import secrets
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, render_template, request, send_file

from leakbound._base._errors import InputError
from leakbound._calls._request import Memory
from leakbound._core import Takes
from leakbound._studio._choices import CRITERIA, ENDINGS
from leakbound._studio._desk import Desk
from leakbound._studio._folder import MOST_UPLOAD_BYTES, save_upload
from leakbound._studio._guards import REPORT_POLICY, guard, page_policy
from leakbound._studio.work._calling import call
from leakbound._studio.work._settings import is_override, offered

_STATIC = Path(__file__).with_name("static")
_MOST_CHOICES_BYTES = 1 << 20


@cache
def _report_style() -> str:
    """The style sheet of every page that leakbound writes, taken from the smallest of them."""
    asked = {"matrix": [[2, 1], [1, 2]], "epsilons": [0], "output": [Memory(".html")]}
    page: str = call("curve", asked)[0].outputs["output.html"]
    return page.partition("<style>")[2].partition("</style>")[0]


def _declarations() -> dict[str, Any]:
    """What the page offers, as the library declares it."""
    return {
        "criteria": CRITERIA,
        "endings": ENDINGS,
        "most_upload_bytes": MOST_UPLOAD_BYTES,
        "settings": [
            {
                "name": name,
                "group": group,
                "help": option.help,
                "placeholder": option.placeholder,
                "choices": option.choices,
                "is_switch": option.takes == Takes.NOTHING,
                "is_by_column": option.takes == Takes.BY_COLUMN,
                "is_override": is_override(name),
            }
            for group, options in offered().items()
            for name, option in options.items()
        ],
    }


def _add_page(app: Flask, token: str) -> None:
    @app.get("/")
    def page() -> Response:
        nonce = secrets.token_urlsafe()
        # One script imports another by its plain name, and this map adds the token.
        scripts = [f"/static/{script.name}" for script in sorted(_STATIC.glob("*.js"))]
        imports = {"imports": {script: f"{script}?token={token}" for script in scripts}}
        text = render_template(
            "index.html", token=token, nonce=nonce, imports=imports, declared=_declarations()
        )
        return Response(text, headers={"Content-Security-Policy": page_policy(nonce)})

    @app.get("/report.css")
    def report_style() -> Response:
        return Response(_report_style(), mimetype="text/css")


def _add_actions(app: Flask, desk: Desk) -> None:
    """Each of these answers with all that the page shows."""

    def upload_to(use: Callable[[Path], None]) -> None:
        request.max_content_length = MOST_UPLOAD_BYTES
        path = save_upload(request.stream, request.args.get("name", ""), desk.folder)
        try:
            use(path)
        except InputError:
            shutil.rmtree(path.parent)
            raise

    actions: dict[str, Callable[[], None]] = {
        "table": lambda: upload_to(desk.open),
        "choices": lambda: desk.choose(request.get_json()),
        "release": lambda: desk.release(again=False),
        "release-again": lambda: desk.release(again=True),
        "later-rows": lambda: upload_to(desk.apply),
        "later-rows-retry": lambda: desk.apply(None),
        "later-rows-again": lambda: desk.apply(None, again=True),
        "cancel": desk.cancel,
        "resume": desk.resume,
    }

    @app.get("/state")
    def state() -> Response:
        return jsonify(desk.view())

    @app.post("/<action>")
    def act(action: str) -> Response:
        if action.startswith(("release", "later-rows")) and "seen" in request.args:
            desk.require_seen(request.args["seen"])
        actions.get(action, lambda: abort(404))()
        return state()

    @app.post("/tables/<int:number>")
    def turn_to(number: int) -> Response:
        desk.turn_to(number)
        return state()

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> Response:
        return Response(str(error), 400, mimetype="text/plain")


def _add_files(app: Flask, desk: Desk) -> None:
    """A file is asked for by its release's number and its kind, and never by a path."""

    @app.get("/releases/<int:number>/<kind>")
    def download(number: int, kind: str) -> Response:
        return send_file(desk.file(number, kind) or abort(404), as_attachment=True)

    @app.get("/releases/<int:number>")
    def show_report(number: int) -> Response:
        response = send_file(desk.file(number, "report") or abort(404))
        response.headers["Content-Security-Policy"] = REPORT_POLICY
        return response


def make_app(desk: Desk, host: str, token: str) -> Flask:
    """The application that serves `desk` at `host`, to whoever has the `token`."""
    app = Flask(__name__, static_folder=_STATIC, template_folder=_STATIC)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_CHOICES_BYTES
    guard(app, host, token)
    _add_page(app, token)
    _add_actions(app, desk)
    _add_files(app, desk)
    return app
