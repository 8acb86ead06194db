"""`mentions`: where a thing is listed, and at what rank."""

import argparse
from functools import partial
from typing import TYPE_CHECKING

from topkcrawler import cli
from topkcrawler.commands._output import notice, print_table
from topkcrawler.commands.library import _shared as shared
from topkcrawler.library.row_tables import row_table
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.library.find_mentions import Mention


class Command(cli.Command):
    summary = "Show where a thing is listed, and at what rank"
    usage = "[options] NAME"
    example = "topkcrawler mentions HubSpot"
    flags = (*shared.QUESTION, shared.OUTPUT)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.library.find_mentions import Mention
        from topkcrawler.library.search.suggestions import nearest_name

        name = shared.joined(args, "a name", self.example)
        with shared.open_answers(opts, self.settings) as answers:
            found = answers.mentions(name)
            if not found:
                meant = nearest_name(answers.library, name)
                notice(
                    f"No list names “{name}”. "
                    + (f"Did you mean “{meant}”?" if meant else "`search` finds topics.")
                )
        shared.output(opts, found, row_table(Mention, found), partial(_print, name))


def _print(name: str, found: "list[Mention]") -> None:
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
    print_table([["Rank", "Name", "Site", "List", "Address"], *lines], "><<<<")
    if not all(place.ranked for place in found):
        print("•  in a list without numbers")
    if not all(place.of_brand for place in found):
        print(cli.printable(f"+  a longer name with “{name}” in it, which may be another thing"))
