"""Keeps the import paths of earlier releases working, which users' settings and spiders hold."""

from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "topkcrawler.crawl.arguments": "topkcrawler.crawl.seeds.arguments",
    "topkcrawler.crawl.fairness": "topkcrawler.crawl.frontier.queues",
    "topkcrawler.crawl.frontier.fairness": "topkcrawler.crawl.frontier.queues",
    "topkcrawler.crawl.guard": "topkcrawler.middlewares.guard",
    "topkcrawler.crawl.logins": "topkcrawler.middlewares.seeds",
    "topkcrawler.crawl.logs": "topkcrawler.extensions.logs",
    "topkcrawler.crawl.offline": "topkcrawler.middlewares.seeds",
    "topkcrawler.crawl.pace": "topkcrawler.middlewares.pace",
    "topkcrawler.crawl.progress": "topkcrawler.extensions.progress",
    "topkcrawler.crawl.queues": "topkcrawler.crawl.frontier.queues",
    "topkcrawler.crawl.render_first": "topkcrawler.middlewares.render",
    "topkcrawler.crawl.robots": "topkcrawler.middlewares.pace",
    "topkcrawler.crawl.scheduler": "topkcrawler.crawl.jobs.scheduler",
    "topkcrawler.crawl.starts": "topkcrawler.crawl.seeds.defaults",
    "topkcrawler.crawl.summary": "topkcrawler.extensions.summary",
    "topkcrawler.exporters.tables": "topkcrawler.exporters.record_table",
    "topkcrawler.extensions.report": "topkcrawler.extensions.page_report",
    "topkcrawler.middlewares.blocked": "topkcrawler.middlewares.gate",
    "topkcrawler.middlewares.robots": "topkcrawler.middlewares.pace",
    "topkcrawler.middlewares.saved": "topkcrawler.middlewares.seeds",
    "topkcrawler.review_pipelines": "topkcrawler.pipelines",
}


class MovedModules(MetaPathFinder, Loader):
    """Imports an old path as a module that holds the names of the new one."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(import_module(MOVED[module.__name__]))
        vars(module).update({name: value for name, value in names.items() if not name.startswith("__")})
