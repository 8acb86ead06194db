"""The `train` command."""

import argparse
from functools import partial
from pathlib import Path

from topkcrawler.cli import Command, WrongUsage, flag, print_row
from topkcrawler.commands.library._shared import library_path

_path = partial(flag, metavar="FILE", type=Path)
_paths = partial(_path, action="append")
# For each model, the flags that it needs and those that it may be given.
_FLAGS = {
    "titles": (("labels",), ("lists", "pages")),
    "ranker": (("labels", "pages"), ("titles", "from_scratch")),
    "taxonomy": ((), ("library",)),
}


class TrainCommand(Command):
    summary = "Build a model from your own data"
    usage = "titles|ranker|taxonomy --output PATH [options]"
    example = "topkcrawler train titles --labels titles.jsonl --output my-models"
    flags = (
        _path(
            "--output",
            metavar="PATH",
            help="a folder for TOPK_MODELS, or for a taxonomy a file for TOPK_TAXONOMY",
        ),
        _paths(
            "--labels", help="labelled titles, or for a ranker labelled pages (JSON Lines); may be repeated"
        ),
        _paths("--lists", help="labelled pages, whose titles `train titles` learns too"),
        _path("--titles", help="for a ranker whose pages taught the title model, its other labelled titles"),
        _paths(
            "--pages",
            metavar="DIR",
            help="the saved pages that the labels name; once, or for each file of them",
        ),
        _path("--library", help="what a taxonomy is built from (default TOPK_LIBRARY, else lists.db)"),
        flag(
            "--from-scratch",
            action="store_true",
            default=None,
            help="fit a new ranker, in place of adjusting the shipped one; it needs hundreds of lists",
        ),
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or args[0] not in _FLAGS:
            raise WrongUsage(f"Name one model: titles, ranker or taxonomy. Example: {self.example}")
        model = args[0]
        _check_flags(model, opts)
        summary = self._train(model, opts)
        if opts.json:
            print_row({"model": model, "output": str(opts.output), "summary": summary})
        else:
            print(summary)

    def _train(self, model: str, opts: argparse.Namespace) -> str:
        if model == "titles":
            from topkcrawler.training.titles.crfs import train_from_files

            return train_from_files(opts.labels, opts.output, opts.lists, opts.pages)
        if model == "ranker":
            from topkcrawler.training.ranker import train_ranker

            models = self.settings.get("TOPK_MODELS")
            return train_ranker(
                opts.labels,
                opts.pages,
                opts.output,
                Path(models) if models else None,
                opts.titles,
                bool(opts.from_scratch),
            )
        from topkcrawler.training.library_taxonomy import write_taxonomy

        return write_taxonomy(library_path(self.settings), opts.output)


def _check_flags(model: str, opts: argparse.Namespace) -> None:
    needed, allowed = _FLAGS[model]
    for name in ("output", *needed):
        if getattr(opts, name) is None:
            raise WrongUsage(f"train {model} needs --{name}. --help describes it.")
    for name in ("labels", "lists", "titles", "pages", "library", "from_scratch"):
        if getattr(opts, name) is not None and name not in (*needed, *allowed):
            raise WrongUsage(f"train {model} takes no --{name.replace('_', '-')}. --help lists the options.")
    if model == "titles" and (opts.lists is None) != (opts.pages is None):
        raise WrongUsage("--lists and --pages go together. Give both or neither.")
