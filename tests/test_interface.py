"""The names that other programs are written against. A release may add to them, but never take away."""

import inspect
import json
import re
import shutil
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest
from flask import Flask
from scrapy.cmdline import ScrapyArgumentParser
from scrapy.commands import ScrapyCommand, ScrapyHelpFormatter
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

import topkcrawler
from tests.review.service import picking, service, settings_for
from tests.server import list_page, run
from tests.web.test_app import client_of
from topkcrawler import cli, items, settings
from topkcrawler.crawl.arguments import Arguments
from topkcrawler.crawl.site import SiteSpider
from topkcrawler.exporters.record_table import FIXED_COLUMNS
from topkcrawler.extensions import page_report
from topkcrawler.outcomes import Outcome
from topkcrawler.spiders.refresh import RefreshSpider
from topkcrawler.spiders.seeds import SeedsSpider
from topkcrawler.web.views import pages, review_pages

DOCS = Path(__file__).parent.parent / "docs"
STORED = Path(__file__).with_name("stored")

FUNCTIONS = {
    "extract": "(html, url=None, *, method='learned', uncounted=True, min_confidence=None, taxonomy=None, "
    "models=None, templates=None, gate=True)",
    "explain": "(html, url=None, **settings)",
    "extract_warc": "(source, *, on_unread=None, **settings)",
    "classify_title": "(title, *, method='learned', uncounted=True, models=None)",
}
ERRORS = {"TopKError": Exception, "InputError": ValueError, "LimitError": ValueError}
RECORDS = {
    "TopKList": "schema id url canonical_url site pages fetched_at title k concept criterion when where "
    "ordering complete confidence scores columns items language authors published modified decided_by",
    "ListItem": "rank name heading award url image description attributes price rating affiliate destination",
    "Title": "text k concept criterion when where open_ended confidence promises_list",
    "When": "text relation start end",
    "Where": "text country",
    "Scores": "p v rendered",
    "Column": "name source",
    "Price": "amount currency period per is_from has_free_plan",
    "Rating": "value best",
    "Explanation": "outcome reason record title confidence candidates",
}
TABLE_COLUMNS = (
    "list_title rank name award price_amount price_currency description heading item_url item_image list_id "
    "list_url canonical_url site fetched_at k concept criterion when when_relation when_start when_end where "
    "where_country ordering complete confidence price_period rating_value rating_best item_affiliate "
    "item_destination list_language list_authors list_published list_modified decided_by price_per "
    "price_is_from price_has_free_plan"
)
REPORT_COLUMNS = "url outcome reason status title confidence"
OUTCOMES = "extracted duplicate doubtful no_list dropped_by_title blocked failed skipped"
# By command line: a stored library that gives it a row, and the keys that the row has at least.
ROWS = {
    "merge crm": ("library-2.db", "name share firsts"),
    "gaps Zinnia crm --rival Aster": ("library-2.db", "url site title rivals authors modified"),
    "review": ("review-2/lists.db", "url title confidence"),
    "trend Aster": ("library-2.db", "at share sites voting_sites best_rank firsts"),
    "items": ("library-2.db", "id url site title rank ranked name thing price rating"),
}
LIBRARY = {
    "__init__": "path models",
    "add": "records",
    "changes": "query words since last all aliases",
    "close": "",
    "gaps": "name query words rival with_ without as_of aliases",
    "items": "query words with_ without as_of aliases",
    "mentions": "name words as_of aliases",
    "merge": "query words with_ without limit as_of aliases",
    "search": "query words limit web",
    "trend": "name query words rival with_ without since as_of aliases",
}
COMMANDS = {
    "changes": "--library --last --since --all --aliases -o --output --json",
    "crawl": "-a -o --output -O --overwrite-output",
    "extract": "--item --no-list --library --explain --json",
    "items": "--library --aliases --as-of --with --without -o --output --json",
    "trend": "--library --aliases --as-of --with --without --rival --since -o --output --json",
    "gaps": "--as-of --library --rival --with --without --aliases -o --output --json",
    "genspider": "-t --template -l --list --force",
    "load": "--library --json",
    "mentions": "--as-of --library --aliases -o --output --json",
    "merge": "--as-of --library --with --without --aliases --limit -o --output --json",
    "refresh": "--discover --library -o --output --json",
    "report": "--as-of --library --rival --with --without --since --aliases -o --output",
    "review": "--ask --unsure --export --library --json",
    "runspider": "-a -o --output -O --overwrite-output",
    "search": "--web --library --limit -o --output --json",
    "serve": "--port --library --aliases",
    "templates": "--method --compare --report --content --save --library --depth --max-pages --json",
    "title": "--file --json",
    "train": "--output --labels --lists --titles --pages --library --from-scratch --json",
}
SETTINGS = {
    "TOPK_ALIASES": None,
    "TOPK_BRAVE_KEY": None,
    "TOPK_BRAVE_URL": None,
    "TOPK_BROWSER": None,
    "TOPK_EVERY_SPIDER": True,
    "TOPK_GATE": True,
    "TOPK_LIBRARY": None,
    "TOPK_LLM_KEY": None,
    "TOPK_LLM_MAX_CALLS": 200,
    "TOPK_LLM_MODEL": None,
    "TOPK_LLM_TIMEOUT": None,
    "TOPK_LLM_URL": None,
    "TOPK_METHOD": "learned",
    "TOPK_MIN_CONFIDENCE": None,
    "TOPK_MODELS": None,
    "TOPK_PROCESSES": "auto",
    "TOPK_REDIS_URL": None,
    "TOPK_RENDER": "auto",
    "TOPK_RENDER_TIMEOUT": 15,
    "TOPK_REPORT": None,
    "TOPK_SEARCH_RESULTS": 20,
    "TOPK_SEARXNG_URL": None,
    "TOPK_TABLE": "wide",
    "TOPK_TAXONOMY": None,
    "TOPK_TEMPLATES": None,
    "TOPK_UNCOUNTED": True,
    "TOPK_WORKER_TIMEOUT": 15,
    "TOPK_WEBHOOK_URL": None,
    "TOPK_WATCH": None,
    "TOPK_LEARN": True,
}
COMPONENTS = [
    "topkcrawler.middlewares.TitleGate",
    "topkcrawler.middlewares.guard.AddressGuard",
    "topkcrawler.pipelines.TitlePipeline",
    "topkcrawler.pipelines.CandidatesPipeline",
    "topkcrawler.pipelines.RankingPipeline",
    "topkcrawler.pipelines.MultipagePipeline",
    "topkcrawler.pipelines.ScriptsPipeline",
    "topkcrawler.pipelines.FontSizePipeline",
    "topkcrawler.pipelines.SiteWeightsPipeline",
    "topkcrawler.review_pipelines.SavedDecisionPipeline",
    "topkcrawler.review_pipelines.LanguageModelPipeline",
    "topkcrawler.review_pipelines.KeepPagePipeline",
    "topkcrawler.pipelines.ContentPipeline",
    "topkcrawler.pipelines.LibraryPipeline",
]
# Every class path that the settings and add-ons of version 0.1 named, and what its example spiders imported.
FIRST_PATHS = """
    crawl.arguments.Arguments crawl.fairness.FairQueue crawl.guard.AddressGuard crawl.jobs.JobsAddon
    crawl.logins.SeedLogins crawl.logs.PageLogFormatter crawl.logs.RedactedLog crawl.offline.SavedPages
    crawl.pace.Pace crawl.progress.ProgressLine crawl.queues.PackedQueue crawl.render_first.RenderFirst
    crawl.robots.Robots crawl.site.SiteSpider crawl.spider.ListSpider crawl.starts.bundled_folder
    crawl.summary.Summary exporters.extension.FeedsAddon exporters.formats.CsvExporter
    exporters.formats.JsonExporter exporters.formats.JsonLinesExporter exporters.formats.XlsxExporter
    exporters.tables.list_table middlewares.Cookies middlewares.MetaRefresh middlewares.PageBudget
    middlewares.SiteBounds middlewares.TitleGate
    crawl.jobs.PostponeFailures crawl.scheduler.DurableScheduler crawl.scheduler.SharedScheduler
"""
# Those that the second release added, and what its subpackages named in `__all__`.
SECOND_PATHS = """
    crawl.frontier.fairness.FairQueue crawl.frontier.queues.PackedQueue crawl.jobs.scheduler.DurableScheduler
    crawl.jobs.scheduler.SharedScheduler crawl.seeds.defaults.bundled_folder
    crawl.seeds.defaults.default_seeds
    exporters.extension.Feeds exporters.formats.MarshalExporter exporters.formats.MixedCsvExporter
    extensions.cache.FetchTimes extensions.logs.PageLogFormatter extensions.logs.RedactedLog
    extensions.progress.ProgressLine extensions.report.PageReport extensions.summary.Summary
    middlewares.blocked.BlockedPages middlewares.blocked.BlockedRedirects middlewares.cutoff.CutOffPages
    middlewares.guard.UnknownHosts middlewares.pace.Pace middlewares.postpone.PostponeFailures
    middlewares.render.RenderFirst middlewares.robots.Robots middlewares.saved.SavedPages
    middlewares.seeds.SeedLogins middlewares.seeds.SeedProxies
    exporters.list_table exporters.replace_table exporters.replacing exporters.write_table
    training.titles.LabelledTitle training.titles.page_examples training.titles.read_labelled
    training.titles.train_from_files training.titles.train_titles training.titles.train_without
    training.titles.unseen
"""
ROUTES = {
    "GET /",
    "GET /search",
    "GET /lists/<>",
    "GET /merge",
    "GET /mentions",
    "GET /changes",
    "POST /web",
    "GET /web/<>",
    "GET /review",
    "GET /review/page/<>",
    "POST /review/page/<>",
    "POST /review/preview/<>",
    "POST /review/undo",
    "GET /lists",
    "GET /gaps",
    "GET /items",
    "GET /trend",
    "GET /add",
    "POST /add",
    "GET /add/<>",
    "POST /api/extract",
    "GET /report",
    "POST /aliases",
    "POST /refresh",
    "GET /refresh/<>",
}


def parser_of(name):
    """A command, and its parser as Scrapy sets it up."""
    command = cli.commands_by_name()[name]
    command.settings = Settings()
    command.settings.setmodule(settings)
    parser = ScrapyArgumentParser(
        formatter_class=ScrapyHelpFormatter, conflict_handler="resolve", description=command.long_desc()
    )
    command.add_options(parser)
    return command, parser


def flags_of(parser):
    return {flag for action in parser._actions for flag in action.option_strings}


def arguments_of(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def test_the_packages_names():
    assert set(topkcrawler.__all__) == {
        *FUNCTIONS,
        *ERRORS,
        *RECORDS,
        "Addon",
        "Library",
        "ListPage",
        "SiteSpider",
        "__version__",
    }


def test_each_public_name_and_argument_is_described():
    described = (DOCS / "api.md").read_text("utf-8")
    arguments = (name for signature in FUNCTIONS.values() for name in re.findall(r"(\w+)=", signature))
    names = {*topkcrawler.__all__, *arguments, *RECORDS["Explanation"].split()}
    assert [name for name in names if not re.search(rf"[`.( ]{name}[`(=]", described)] == []


@pytest.mark.parametrize("name", LIBRARY)
def test_a_library_methods_arguments(name):
    assert (
        " ".join(inspect.signature(getattr(topkcrawler.Library, name)).parameters)
        == f"self {LIBRARY[name]}".strip()
    )


def test_a_library_is_a_context_manager(tmp_path):
    with (library := topkcrawler.Library(tmp_path / "lists.db")) as entered:
        assert entered is library


def test_the_version_and_the_site_spider():
    assert topkcrawler.SiteSpider is SiteSpider
    assert settings.USER_AGENT.startswith(f"topkcrawler/{topkcrawler.__version__.rpartition('.')[0]} ")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_functions_arguments(name):
    assert arguments_of(getattr(topkcrawler, name)) == FUNCTIONS[name]


@pytest.mark.parametrize("name", ERRORS)
def test_what_catches_an_error(name):
    assert {topkcrawler.TopKError, ERRORS[name]} <= set(getattr(topkcrawler, name).__mro__)


@pytest.mark.parametrize("name", RECORDS)
def test_a_records_fields(name):
    assert [field.name for field in fields(getattr(topkcrawler, name))] == RECORDS[name].split()


def test_the_values_of_a_records_fields():
    record = topkcrawler.TopKList(id="0", title="Top 3 Kettles").to_dict()
    assert list(record) == RECORDS["TopKList"].split()
    assert record["schema"] == 1
    assert get_args(items.Ordering) == ("ranked", "countdown", "unnumbered")
    assert get_args(items.Relation) == ("before", "during", "after")
    assert get_args(items.DecidedBy) == ("ranker", "model", "person", "selector")
    assert get_args(items.ColumnSource) == ("header", "pair", "concept")
    assert [topkcrawler.Title("", k).kind for k in (3, None)] == ["counted", "uncounted"]


def test_the_fixed_columns_of_a_table():
    assert list(FIXED_COLUMNS) == TABLE_COLUMNS.split()


def test_the_reports_columns_and_outcomes():
    assert list(page_report.COLUMNS) == REPORT_COLUMNS.split()
    assert [outcome.value for outcome in Outcome] == OUTCOMES.split()


def test_the_way_into_any_project():
    assert load_object("topkcrawler.Addon") is topkcrawler.Addon
    assert arguments_of(topkcrawler.ListPage.from_response) == "(response, *, item_css=None)"


@pytest.mark.parametrize("line", ROWS)
def test_the_keys_of_a_commands_rows(tmp_path, line):
    library, keys = ROWS[line]
    result = run(tmp_path, *line.split(), "--json", "--library", shutil.copy(STORED / library, tmp_path))
    assert set(json.loads(result.output.splitlines()[0])) >= set(keys.split())


def test_the_keys_of_a_row_of_review_ask(tmp_path):
    library = shutil.copy(STORED / "review-2/lists.db", tmp_path)
    with service(picking([])) as model:
        result = run(tmp_path, "review", "--ask", "--json", "--library", library, env=settings_for(model))
    assert set(json.loads(result.output.splitlines()[0])) >= {"url", "title", "outcome"}


def test_the_commands():
    assert set(cli.commands_by_name()) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_flags(name):
    command, parser = parser_of(name)
    common = ScrapyArgumentParser()
    ScrapyCommand.add_options(command, common)
    assert flags_of(parser) - flags_of(common) == set(COMMANDS[name].split())


def test_the_spiders_arguments():
    assert [field.name for field in fields(Arguments)] == ["seeds", "query", "depth", "max_pages", "shard"]
    spider = SeedsSpider()
    assert (spider.name, spider.depth, spider.max_pages) == ("seeds", 2, 1000)


def test_the_refresh_spiders_arguments():
    assert RefreshSpider.name == "refresh"
    assert {"query", "discover"} <= set(inspect.signature(RefreshSpider).parameters)


def test_what_a_site_spider_may_set():
    defaults = {"allow": (), "deny": (), "render": False, "item_css": None, "depth": 2, "max_pages": 1000}
    assert {name: getattr(SiteSpider, name) for name in defaults} == defaults
    assert arguments_of(SiteSpider.parse_page) == "(self, page, response)"


def test_the_settings_and_their_defaults():
    assert {name: value for name, value in vars(settings).items() if name.startswith("TOPK_")} == SETTINGS


def test_each_setting_is_described():
    described = re.findall(r"^\| `(TOPK_\w+)`", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(described) == sorted(SETTINGS)


@pytest.mark.parametrize("path", COMPONENTS)
def test_a_component_that_users_name_in_their_settings(path):
    assert path in settings.DOWNLOADER_MIDDLEWARES | settings.ITEM_PIPELINES
    assert inspect.isclass(load_object(path))


@pytest.mark.parametrize("path", (FIRST_PATHS + SECOND_PATHS).split())
def test_an_import_path_of_an_earlier_release(path):
    assert callable(load_object(f"topkcrawler.{path}"))


def test_the_keys_of_the_extraction_routes_reply(tmp_path):
    reply = client_of(tmp_path / "lists.db").post("/api/extract?url=https://a.example/", data=list_page())
    assert set(reply.json) == {"outcome", "reason", "record"}


def test_the_web_apps_routes():
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(pages)
    app.register_blueprint(review_pages.blueprint)
    routes = {
        f"{method} {re.sub('<.*?>', '<>', rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert routes == ROUTES
