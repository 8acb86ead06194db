"""The `title` command."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from topkcrawler.cli import Command, WrongUsage, flag, print_row, printable
from topkcrawler.items import Title
from topkcrawler.textfiles import STANDARD_INPUT, WINDOWS_FALLBACK, read_lines


class TitleCommand(Command):
    summary = "Say whether titles promise a list, and of what"
    usage = "[options] TEXT... | --file FILE"
    example = 'topkcrawler title "The 10 Best Bars in Chicago (2026)"'
    flags = (flag("--file", metavar="FILE", help="read the titles from a file, one a line (- for stdin)"),)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from topkcrawler.page.text import visible_text
        from topkcrawler.titles.classifier import TitleClassifier

        if bool(args) == (opts.file is not None):
            raise WrongUsage(f"Give either titles, each in quotes, or --file. Example: {self.example}")
        models = self.settings.get("TOPK_MODELS")
        classifier = TitleClassifier.load(Path(models).expanduser() if models else None)
        for text in args or filter(
            str.strip, read_lines(STANDARD_INPUT if opts.file == "-" else Path(opts.file))
        ):
            # Bytes that are no UTF-8 reach Python as surrogates, which cannot be printed.
            text = text.encode(errors="surrogateescape").decode(errors=WINDOWS_FALLBACK)
            title = classifier.classify(visible_text(text))
            if opts.json:
                print_row(_row(text, title))
            else:
                print(_description(text, title))


def _row(text: str, title: Title | None) -> dict[str, Any]:
    fields = asdict(title or Title(text))
    del fields["text"]
    return (
        {"title": text, "kind": title.kind, **fields}
        if title
        else {"title": text, "kind": "none", **fields, "confidence": None}
    )


def _description(text: str, title: Title | None) -> str:
    if title is None:
        return f"{printable(text)}\n  no list"
    facts = {"concept": title.concept, "criterion": title.criterion}
    if when := title.when:
        relation = "" if when.relation == "during" else f"{when.relation} "
        facts["when"] = relation + when.text + (f" ({when.start} to {when.end})" if when.start else "")
    if where := title.where:
        facts["where"] = where.text + (f" ({where.country})" if where.country else "")
    length = "a ranking with no k" if title.k is None else f"a list of {title.k}{'+' * title.open_ended}"
    lines = [text, f"  {length}, confidence {title.confidence:.2f}"]
    lines += [f"  {name:11}{value}" for name, value in facts.items() if value]
    return "\n".join(map(printable, lines))
