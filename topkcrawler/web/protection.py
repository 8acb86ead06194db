"""Keeps other sites' pages from reading the app, framing it or making it act."""

import secrets

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden

_HEADERS = {
    # The app shows no crawled image, since fetching one would tell its site.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class ExpiredForm(Forbidden):
    description = "The form is from before the server was restarted. Reload the page."


def is_api_call() -> bool:
    return request.path.startswith("/api/")


def protect(app: Flask) -> None:
    # A site that points its own name at 127.0.0.1 would otherwise count as the same origin.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    token = secrets.token_urlsafe()
    app.jinja_env.globals["form_token"] = token

    @app.before_request
    def refuse_other_sites() -> None:
        from_elsewhere = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        if request.method in ("GET", "HEAD"):
            if from_elsewhere and request.headers.get("Sec-Fetch-Dest") != "document":
                abort(403, "Another site may link to this page, but not load it.")
            return
        origin = request.host_url.rstrip("/")
        if from_elsewhere or request.headers.get("Origin", origin) != origin:
            abort(403, "The request came from another site.")
        # A program has no token, and the API changes nothing. A browser always says where a POST is from.
        if not (
            is_api_call() or secrets.compare_digest(request.form.get("token", "").encode(), token.encode())
        ):
            raise ExpiredForm

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
