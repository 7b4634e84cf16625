"""Keeps out other users of the machine, and other pages in the browser."""

import hmac

from flask import Flask, Response, request


def guard(app: Flask, host: str, token: str) -> None:
    """Refuse every request that does not come to `host`, from its own page, with the `token`.

    The token is in each address. A cookie would be sent to every other port of the machine too.
    """

    @app.before_request
    def refuse_strangers() -> Response | None:
        # A browser leaves the origin out only of a request that changes nothing.
        origins = [f"http://{host}", *([None] if request.method in ("GET", "HEAD") else [])]
        if (
            request.headers.get("Host") == host
            and request.headers.get("Origin") in origins
            and hmac.compare_digest(request.args.get("token", "").encode(), token.encode())
        ):
            return None
        advice = "Open the whole address that leakbound studio printed when it started.\n"
        return Response(advice, 403, mimetype="text/plain")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", "default-src 'none'; sandbox")
        response.headers["Cache-Control"] = "no-store"
        response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def page_policy(nonce: str) -> str:
    """Lets the page load nothing but the studio's own files."""
    return (
        f"default-src 'none'; script-src 'self' 'nonce-{nonce}'; style-src 'self'; "
        "connect-src 'self'; img-src data:; frame-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    )


#: Lets the page show a report, which has its style sheet inside it and runs no script.
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox"
