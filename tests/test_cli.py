"""What every command shares: its help, and output to a terminal that is not UTF-8."""

import json

import pytest

from tests.server import run
from tests.test_interface import COMMANDS, parser_of
from topkcrawler import cli

TITLE = "The 10 Best Cafés in 東京 – 2026"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_text_is_printed_with_a_mark_for_what_the_terminal_lacks(tmp_path, encoding):
    result = run(tmp_path, "title", TITLE, env={"PYTHONIOENCODING": encoding}, encoding=encoding)
    assert result.status == 0, result.log
    assert result.output.splitlines()[0] == TITLE.encode(encoding, "replace").decode(encoding)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_json_is_utf8_and_loses_nothing(tmp_path, encoding):
    result = run(tmp_path, "title", "--json", TITLE, env={"PYTHONIOENCODING": encoding}, encoding="utf-8")
    assert json.loads(result.output)["title"] == TITLE


@pytest.mark.parametrize("name", COMMANDS)
def test_help_keeps_its_example_and_its_words_at_any_width(name, monkeypatch):
    command, parser = parser_of(name)
    assert command.example.startswith(f"topkcrawler {name} ")
    for width in range(40, 130):
        monkeypatch.setenv("COLUMNS", str(width))
        text = parser.format_help()
        assert f"example: {command.example}" in text.splitlines()
        assert "====" not in text


def test_help_shows_each_of_our_commands_before_scrapys(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["topkcrawler", "--help"])
    cli.main()
    ours, _, others = capsys.readouterr().out.partition("Scrapy's own:")
    assert {line.split()[0] for line in ours.splitlines() if line.startswith("  ")} == set(COMMANDS)
    assert "bench, check" in others


def test_a_spiders_template_may_be_saved_as_windows_does(tmp_path):
    (tmp_path / "OWN.TMPL").write_text("# Café\r\nname = '$name'\r\n", encoding="utf-16", newline="")
    assert run(tmp_path, "genspider", "-t", "OWN.TMPL", "shop", "example.com").status == 0
    assert (tmp_path / "shop.py").read_text(encoding="utf-8") == "# Café\nname = 'shop'\n"
