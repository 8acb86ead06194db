"""`serve`: the web app."""

import argparse
import logging
import socket

from topkcrawler import cli
from topkcrawler.cli import flag
from topkcrawler.commands._output import notice
from topkcrawler.commands.library import _shared as shared
from topkcrawler.errors import InputError

_HOST = "127.0.0.1"


class Command(cli.Command):
    summary = f"Serve the library as a web app on {_HOST}"
    usage = "[options]"
    example = "topkcrawler serve --library lists.db --port 8000"
    prints_rows = False
    flags = (
        flag("--port", metavar="N", type=int, default=8000, help="default: 8000; 0 takes any free port"),
        shared.LIBRARY,
        shared.ALIASES,
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from waitress import create_server

        from topkcrawler.library.aliases import aliases_of
        from topkcrawler.library.store import Library
        from topkcrawler.web.app import create_app

        if args:
            raise cli.WrongUsage(f"serve takes no argument. Example: {self.example}")
        if not 0 <= opts.port <= 65535:
            raise cli.WrongUsage("--port must be between 0 and 65535.")
        library, aliases = shared.library_path(self.settings), self.settings["TOPK_ALIASES"]
        # A wrong file is reported now, not on the first page.
        with Library.open_or_empty(library) as opened:
            aliases_of(opened, aliases)
        app = create_app(library, aliases, shared.query_reader(self.settings), self.settings)
        try:
            listener = socket.create_server((_HOST, opts.port))
        except OSError as error:
            raise InputError(f"Cannot use port {opts.port}: {error.strerror}. Try another --port.") from error
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener])
        notice(f"Serving {library} at http://{_HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        server.run()
