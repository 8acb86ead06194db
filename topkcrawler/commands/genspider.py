import argparse
import re
import sys
from importlib import import_module, resources
from pathlib import Path
from string import Template

from scrapy.spiderloader import get_spider_loader
from scrapy.utils.conf import closest_scrapy_cfg

from topkcrawler import cli
from topkcrawler.cli import WrongUsage
from topkcrawler.errors import InputError
from topkcrawler.textfiles import read_lines


class Command(cli.Command):
    summary = "Write a spider for one site"
    usage = "[-t TEMPLATE] NAME DOMAIN"
    example = "topkcrawler genspider -t site example example.com"
    prints_rows = False
    flags = (
        cli.flag("-t", "--template", default="site", help="a name or a .tmpl file (default: site)"),
        cli.flag("-l", "--list", action="store_true", help="list the templates"),
        cli.flag("--force", action="store_true", help="overwrite the spider's file"),
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        templates = self._templates()
        if opts.list:
            print("\n".join(templates))
            return
        if len(args) != 2:
            raise WrongUsage(f"Give a name and a domain. Example: {self.example}")
        if opts.template.lower().endswith(".tmpl"):
            template = "".join(f"{line}\n" for line in read_lines(Path(opts.template)))
        elif (template := templates.get(opts.template, "")) == "":
            raise WrongUsage(f"There is no template {opts.template!r}. Choose from {', '.join(templates)}.")
        values = _values(*args)
        folder = self._project_folder()
        path = (folder or Path()) / f"{values['module']}.py"
        if path.exists() and not opts.force:
            raise InputError(f"{path} already exists. Choose another name, or overwrite it with --force.")
        if folder and not path.exists() and values["name"] in get_spider_loader(self.settings).list():
            raise InputError(f"The project already has a spider {values['name']!r}. Choose another name.")
        path.write_text(Template(template).safe_substitute(values), encoding="utf-8")
        run = f"scrapy crawl {values['name']}" if folder else f"topkcrawler runspider {path}"
        print(f"Wrote {path}. Run it with: {run} -o lists.jsonl", file=sys.stderr)

    def _templates(self) -> dict[str, str]:
        files = [
            resources.files(__package__).joinpath("site.tmpl"),
            *sorted(Path(self.settings["TEMPLATES_DIR"], "spiders").glob("*.tmpl")),
        ]
        return {file.name.removesuffix(".tmpl"): file.read_text(encoding="utf-8") for file in files}

    def _project_folder(self) -> Path | None:
        """The spiders' folder, from within the checkout. Scrapy's command would write into site-packages."""
        folder = Path(import_module(self.settings["NEWSPIDER_MODULE"]).__path__[0]).resolve()
        config = closest_scrapy_cfg()
        in_project = config and Path(config).parent.resolve() in folder.parents[:2]
        return folder if in_project else None


def _values(name: str, domain: str) -> dict[str, str]:
    from topkcrawler.crawl.downloads.hosts import host_of
    from topkcrawler.crawl.seeds.urls import url_seed

    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII):
        raise WrongUsage(f"The name {name!r} must be made of letters, digits, dots, dashes and underscores.")
    if (seed := url_seed(domain)) is None:
        raise WrongUsage(f"{domain!r} is no domain or URL. Give one such as example.com.")
    module = re.sub(r"[.-]", "_", name if name[0].isalpha() else f"site_{name}")
    url = seed.url.replace("\\", "%5C").replace('"', "%22")
    return {
        "name": name,
        "module": module,
        "classname": "".join(map(str.capitalize, module.split("_"))) + "Spider",
        "domain": host_of(url),
        "url": url,
        # Without a scheme, the crawl falls back to http where the site has no https.
        "seed": url.partition("://")[2].removesuffix("/") if seed.bare and not Path(domain).exists() else url,
    }
