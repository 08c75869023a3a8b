"""Serve the review page to this machine's user, and to no one else."""

import hmac
import logging
import secrets
import sys
from pathlib import Path
from typing import Any

from flask import Flask, Response, redirect, render_template, request
from waitress import create_server
from werkzeug.exceptions import Forbidden, HTTPException

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, PolythemeError
from polytheme.output.pages.render import COLOURS, TEMPLATES, asset
from polytheme.review.assistant import Assistant
from polytheme.review.desk import Desk
from polytheme.review.routes import routes

_HOST = "127.0.0.1"
_SCRIPTS = ("requests", "dialogs", "editing", "answers", "codeframe", "checking", "main")
_MOST_BYTES = 2**24


class Server:
    """Listens on loopback. Every request needs the secret of `address`."""

    def __init__(
        self, folder: Path, port: int = 0, encoder: EncoderChoice = None, **llm: Any
    ) -> None:
        self.desk = Desk(folder, encoder)
        assistant = Assistant(self.desk, **llm)
        self._secret, self._ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._style = asset(f"{TEMPLATES}/base.css", "review/page/review.css")
        shared = (f"{TEMPLATES}/{name}.js" for name in ("search", "marks"))
        self._script = asset(*shared, *(f"review/page/{name}.js" for name in _SCRIPTS))
        app = Flask(__name__, static_folder=None, template_folder="page")
        # Large buffers keep answers out of temporary files.
        sizes = dict.fromkeys(("max_request_body_size", "inbuf_overflow"), _MOST_BYTES)
        try:
            self._server = create_server(
                app, host=_HOST, port=port, threads=16, outbuf_overflow=2**30, **sizes
            )
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another --port, or none."
            ) from error
        self._port = self._server.effective_port
        app.before_request(self._guard)
        app.after_request(self._add_headers)
        app.add_url_rule("/", "page", self._page)
        app.register_blueprint(routes(self.desk, assistant), url_prefix="/api")
        app.register_error_handler(PolythemeError, lambda error: ({"error": str(error)}, 409))
        app.register_error_handler(HTTPException, lambda e: ({"error": e.description}, e.code))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    @property
    def address(self) -> str:
        """The page's address, with its secret."""
        return f"http://{_HOST}:{self._port}/?token={self._secret}"

    @property
    def ticket_address(self) -> str:
        """An address that leads to the page once. Other users can see a browser's command line."""
        return f"http://{_HOST}:{self._port}/?ticket={self._ticket}"

    def run(self) -> None:
        """Serve until Ctrl-C, and then let the worker finish."""
        # By default a busy thread keeps the others waiting for 5 ms at each of a request's steps.
        sys.setswitchinterval(0.0005)
        self.desk.open()
        self._server.run()
        self.desk.close()

    def _guard(self) -> Any:
        # The Host keeps out a site whose name points at this machine, and the Origin any other.
        host = request.headers.get("Host", "")
        hosts = {f"{name}:{self._port}".removesuffix(":80") for name in (_HOST, "localhost")}
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("This server answers only its own page.")
        if _is_same(request.args.get("ticket", ""), self._ticket):
            self._ticket = secrets.token_urlsafe(24)
            return redirect(f"/?token={self._secret}")
        # A cookie would also be sent to every other server on this machine.
        if not _is_same(
            request.headers.get("X-Token", request.args.get("token", "")), self._secret
        ):
            raise Forbidden("Open the whole address that `polytheme review` printed.")
        return None

    def _page(self) -> str:
        return render_template(
            "review.html", style=self._style, script=self._script, colours=COLOURS
        )

    def _add_headers(self, response: Response) -> Response:
        policy = (
            f"default-src 'none'; style-src {self._style['hash']}; "
            f"script-src {self._script['hash']}; connect-src 'self'; img-src data:; "
            "base-uri 'none'; form-action 'none'; "
        )
        # The report has a policy of its own, for its own script.
        policy = "" if request.endpoint == "api.file" else policy
        response.headers["Content-Security-Policy"] = policy + "frame-ancestors 'none'"
        response.headers["Cache-Control"] = "no-store"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
