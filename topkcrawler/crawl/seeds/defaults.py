"""Gathers a crawl's seeds from its arguments, a web search or the defaults."""

import atexit
import logging
import shutil
import tempfile
from collections.abc import Callable, Sequence
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from scrapy.settings import BaseSettings

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback, scope_of
from topkcrawler.crawl.seeds.arguments import Arguments, Shard
from topkcrawler.crawl.seeds.seed_values import Seeds, read_seeds, split_seeds
from topkcrawler.crawl.seeds.urls import UrlSeed
from topkcrawler.errors import InputError

logger = logging.getLogger(__name__)

DEFAULT_SEED_FILE = "seeds.txt"


def gather_seeds(
    arguments: Arguments, own_seeds: Callable[[], Sequence[str]], settings: BaseSettings
) -> Seeds:
    """Raises InputError. The arguments replace a spider's own seeds."""
    if arguments.seeds is None and arguments.query is None:
        return read_seeds(own) if (own := own_seeds()) else Seeds()
    seeds = read_seeds(split_seeds(arguments.seeds)) if arguments.seeds else Seeds()
    if arguments.query:
        seeds.urls += _search(arguments.query, settings)
    return seeds


def _search(query: str, settings: BaseSettings) -> list[UrlSeed]:
    from topkcrawler.crawl.seeds.websearch import result_seeds, search_web

    found = result_seeds((result.url for result in search_web(query, settings)), settings)
    if not found:
        raise InputError(f"The web search found nothing for {query!r}. Try other words.")
    logger.info("The web search gave %d seeds.", len(found))
    return found


def default_seeds(shared: bool) -> list[str]:
    """./seeds.txt, else the sample site, which a `shared` crawl must not be handed."""
    if Path(DEFAULT_SEED_FILE).is_file():
        logger.info("No seeds were given, so they are read from ./%s.", DEFAULT_SEED_FILE)
        return [DEFAULT_SEED_FILE]
    if shared:
        logger.info("No seeds were given, so this worker takes its requests from the others.")
        return []
    logger.warning(
        "No seeds were given and there is no ./%s, so this crawls the bundled sample site. "
        "Give your own with -a seeds=example.com.",
        DEFAULT_SEED_FILE,
    )
    return [bundled_folder("topkcrawler", "sample_site")]


def bundled_folder(package: str, name: str) -> str:
    """The path of a folder of package data. From a zipped egg it is copied out until the process ends."""
    folder = resources.files(package).joinpath(name)
    if isinstance(folder, Path):
        return str(folder)
    scratch = tempfile.mkdtemp(prefix="topkcrawler-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return str(_copy(folder, Path(scratch)))


def _copy(source: Traversable, folder: Path) -> Path:
    target = folder / source.name
    if source.is_dir():
        target.mkdir()
        for child in source.iterdir():
            _copy(child, target)
    else:
        target.write_bytes(source.read_bytes())
    return target


def seeds_for_shard(seeds: list[UrlSeed], shard: Shard, depth: int) -> list[UrlSeed]:
    """Assign sites to shards round-robin. With one process for a site, its delay and dupefilter hold.

    Seeds on loopback whose links are not followed need neither, and are dealt out singly.
    """
    turns: dict[str, int] = {}
    taken = []
    for seed in seeds:
        key = seed.url if depth == 0 and is_loopback(host_of(seed.url)) else scope_of(seed.url)
        if shard.takes(turns.setdefault(key, len(turns))):
            taken.append(seed)
    return taken
