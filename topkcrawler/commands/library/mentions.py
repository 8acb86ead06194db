"""`mentions`: where a thing is listed, and at what rank."""

import argparse
from dataclasses import asdict

from topkcrawler import cli
from topkcrawler.commands import _library as shared
from topkcrawler.page.text import clipped


class Command(cli.Command):
    summary = "Show where a thing is listed, and at what rank"
    usage = "[options] NAME"
    example = "topkcrawler mentions HubSpot"

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        shared.add_question_flags(parser)
        shared.add_output_flag(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.find_mentions import Mention
        from topkcrawler.library.row_tables import row_table

        name = shared.joined(args, "a name", self.example)
        with shared.open_answers(opts, self.settings) as answers:
            found = answers.mentions(name)
            if not found:
                shared.notice(shared.no_mention(answers.library, name))
        if opts.output:
            shared.save_table(opts.output, *row_table(Mention, found))
        if opts.json:
            for place in found:
                cli.print_row(asdict(place))
        elif found and not opts.output:
            lines = [
                [
                    str(place.rank) if place.ranked else "•",
                    clipped(place.name, 40) + " +" * (not place.of_brand),
                    (place.site or "") + " (lists itself)" * place.self_listed,
                    clipped(place.title, 50),
                    place.url or "",
                ]
                for place in found
            ]
            shared.print_table([["Rank", "Name", "Site", "List", "Address"], *lines], "><<<<")
            if not all(place.ranked for place in found):
                print("•  in a list without numbers")
            if not all(place.of_brand for place in found):
                print(cli.printable(f"+  a longer name with “{name}” in it, which may be another thing"))
