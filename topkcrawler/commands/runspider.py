import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.spider import iter_spider_classes

from topkcrawler.commands import crawl
from topkcrawler.errors import InputError


class Command(crawl.Command):
    summary = "Run the spider of a Python file"
    usage = "FILE [-a NAME=VALUE] [-o FEED]"
    example = "topkcrawler runspider example.py -o lists.jsonl"

    def spider_class(self, argument: str, process: AsyncCrawlerProcess) -> type[Spider]:
        path = Path(argument).resolve()
        # Under its own name, a file such as time.py would be taken for the module that is already loaded.
        spec = spec_from_file_location(f"spider_{path.stem}", path) if path.is_file() else None
        if spec is None or spec.loader is None:
            raise InputError(
                f"There is no Python file {argument}. `genspider -t site NAME DOMAIN` writes one."
            )
        sys.modules[spec.name] = module = module_from_spec(spec)
        sys.path.append(str(path.parent))
        try:
            spec.loader.exec_module(module)
        except (ImportError, SyntaxError) as error:
            raise InputError(f"Cannot load {argument}: {error}.") from error
        if not (spiders := list(iter_spider_classes(module))):
            raise InputError(f"{argument} holds no spider. Its class needs a `name`.")
        return spiders[-1]
