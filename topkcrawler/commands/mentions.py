"""`mentions`: where a thing is listed, and at what rank."""

import argparse
from dataclasses import asdict

from topkcrawler import cli
from topkcrawler.commands import _library as shared


class Command(cli.Command):
    summary = "Show where a thing is listed, and at what rank"
    usage = "[options] NAME"
    example = "topkcrawler mentions HubSpot"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_library_flag(parser)
        shared.add_aliases_flag(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.mentions import mentions
        from topkcrawler.library.merge import Appearance
        from topkcrawler.library.voting.matrix import row_table

        name = shared.joined(args, "a name", self.example)
        with shared.open_library(opts, self.settings) as library:
            found = mentions(library, name, shared.read_aliases(opts, self.settings))
        if opts.output:
            shared.save_table(opts.output, *row_table(Appearance, found))
        if not found:
            shared.notice(f"No list names “{name}”. `search` also finds the names that contain it.")
        elif opts.json:
            for place in found:
                cli.print_row(asdict(place))
        elif not opts.output:
            lines = [
                [
                    str(place.rank) if place.ranked else "•",
                    shared.clipped(place.name, 40),
                    (place.site or "") + " (lists itself)" * place.self_listed,
                    shared.clipped(place.title, 50),
                    place.url or "",
                ]
                for place in found
            ]
            shared.print_table([["Rank", "Name", "Site", "List", "Address"], *lines], "><<<<")
            if not all(place.ranked for place in found):
                print("•  in a list without numbers")
