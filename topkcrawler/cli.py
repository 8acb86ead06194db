"""The `topkcrawler` script, and the base of the project's commands."""

import argparse
import codecs
import io
import json
import os
import sys
from abc import abstractmethod
from collections.abc import Sequence
from inspect import getmembers, isclass
from pkgutil import iter_modules
from typing import Any, ClassVar

from scrapy import commands
from scrapy.cmdline import execute
from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings
from scrapy.utils.misc import walk_modules_iter

from topkcrawler.errors import TopKError

COMMAND_GROUPS = {
    "Find lists": ("crawl", "extract", "review", "load", "serve"),
    "Ask the library": ("search", "merge", "items", "mentions"),
    "Follow a brand": ("gaps", "trend", "changes", "report", "refresh"),
    "Fit it to your sites": ("genspider", "runspider", "title", "templates", "train"),
}


# These flags are other ways to give a setting.
_SETTING_FLAGS = {"library": "TOPK_LIBRARY", "aliases": "TOPK_ALIASES"}

Flag = tuple[tuple[str, ...], dict[str, Any]]


def flag(*names: str, **options: Any) -> Flag:
    """Takes the arguments of argparse's `add_argument`."""
    return names, options


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number")
    return int(text)


class WrongUsage(TopKError):
    """The command line itself is wrong: exit status 2."""


class Command(ScrapyCommand):
    """A command that refuses unknown flags and ends a failure with one line and a status.

    Scrapy's own base takes a mistyped flag for a positional argument.
    """

    requires_crawler_process = False
    settings: Settings
    summary: ClassVar[str]
    usage: ClassVar[str]
    example: ClassVar[str]
    """A whole command line, shown by --help."""
    flags: ClassVar[Sequence[Flag]] = ()
    exclusive_flags: ClassVar[Sequence[Flag]] = ()
    """Further flags, of which only one may be given."""
    prints_rows: ClassVar[bool] = True
    """Whether the command takes --json."""

    def short_desc(self) -> str:
        return self.summary

    def syntax(self) -> str:
        return self.usage

    def long_desc(self) -> str:
        return f"{self.summary}.\n\nexample: {self.example}"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.allow_abbrev = False
        # Scrapy's formatter wraps the example, and takes any line that ends in a colon for a heading.
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        parser.usage = parser.usage and parser.usage.replace("scrapy", "topkcrawler", 1)
        group = parser.add_mutually_exclusive_group() if self.exclusive_flags else parser
        for container, flags in ((parser, self.flags), (group, self.exclusive_flags)):
            for names, options in flags:
                container.add_argument(*names, **options)
        if self.prints_rows:
            parser.add_argument("--json", action="store_true", help="print JSON Lines")
        super().add_options(parser)

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the work. Raise WrongUsage or another TopKError to fail."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Pages hold characters that an ASCII or Windows-1252 terminal lacks.
            sys.stdout.reconfigure(errors="replace")
        for name, setting in _SETTING_FLAGS.items():
            if value := getattr(opts, name, None):
                self.settings.set(setting, str(value), "cmdline")
        try:
            self.execute(_positional(args), opts)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough; keep Python's last flush from complaining.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (TopKError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            self.exitcode = 2 if isinstance(error, WrongUsage) else 1


def _positional(args: list[str]) -> list[str]:
    end = args.index("--") if "--" in args else len(args)
    for arg in args[:end]:
        if arg.startswith("-") and arg != "-" and " " not in arg:
            raise WrongUsage(f"Unknown option {arg}. --help lists the options.")
    return args[:end] + args[end + 1 :]


def print_row(row: dict[str, Any]) -> None:
    """Print one line of --json output. Where the stream is not UTF-8, escapes keep every character."""
    is_utf8 = codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
    print(json.dumps(row, ensure_ascii=not is_utf8))


def printable(text: str) -> str:
    """A page's text without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def commands_by_name() -> dict[str, Command]:
    """Ours, found as Scrapy finds them."""
    return {
        module.__name__.rpartition(".")[2]: command()
        for module in walk_modules_iter("topkcrawler.commands")
        for _, command in getmembers(module, isclass)
        if command.__module__ == module.__name__ and issubclass(command, Command)
    }


def overview() -> str:
    """Our commands by job, and then the names of Scrapy's own."""
    lines, ours = ["usage: topkcrawler COMMAND [options] [args]"], commands_by_name()
    for job, names in COMMAND_GROUPS.items():
        lines += ["", f"{job}:", *(f"  {name:11}{ours[name].summary}" for name in names)]
    others = [module.name for module in iter_modules(commands.__path__) if module.name not in ours]
    lines += ["", "Scrapy's own:", f"  {', '.join(others)}", "", "topkcrawler COMMAND --help tells more."]
    return "\n".join(lines)


def main() -> None:
    """Scrapy's command line with this project's settings."""
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        print(overview())
        return
    os.environ["SCRAPY_SETTINGS_MODULE"] = "topkcrawler.settings"
    execute()
