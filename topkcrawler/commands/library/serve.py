"""`serve`: the web app."""

import argparse
import logging
import socket

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.errors import InputError

_HOST = "127.0.0.1"


class Command(cli.Command):
    summary = f"Serve the library as a web app on {_HOST}"
    usage = "[options]"
    example = "topkcrawler serve --library lists.db --port 8000"
    prints_rows = False

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--port", metavar="N", type=int, default=8000, help="default: 8000; 0 takes any free port"
        )
        shared.add_library_flag(parser)
        shared.add_aliases_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from waitress import create_server

        from topkcrawler.library.store import Library
        from topkcrawler.web.app import create_app

        if args:
            raise cli.WrongUsage(f"serve takes no argument. Example: {self.example}")
        if not 0 <= opts.port <= 65535:
            raise cli.WrongUsage("--port must be between 0 and 65535.")
        library = shared.library_path(opts, self.settings)
        # A wrong file is reported now, not on the first page.
        with Library.open_or_empty(library) as opened:
            shared.read_aliases(opened, opts, self.settings)
        reader = shared.query_reader(self.settings)
        app = create_app(library, shared.aliases_path(opts, self.settings), reader, self.settings)
        try:
            listener = socket.create_server((_HOST, opts.port))
        except OSError as error:
            raise InputError(f"Cannot use port {opts.port}: {error.strerror}. Try another --port.") from error
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener])
        shared.notice(f"Serving {library} at http://{_HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        server.run()
