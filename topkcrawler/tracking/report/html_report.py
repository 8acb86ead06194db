"""The report as one HTML page, which needs no other file and fetches nothing."""

from importlib import resources

from jinja2 import Environment, PackageLoader

from topkcrawler.library import display
from topkcrawler.library.list_changes import by_list
from topkcrawler.tracking.report.line_chart import line_chart
from topkcrawler.tracking.report.standing import Standing


def set_up_jinja(environment: Environment) -> None:
    """The report's file and the web app share their templates."""
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(display=display, line_chart=line_chart)
    environment.filters.update(by_list=by_list, count_of=display.counted, percent="{:.0%}".format)


def report_page(standing: Standing) -> bytes:
    set_up_jinja(environment := Environment(loader=PackageLoader("topkcrawler.web"), autoescape=True))
    style = (resources.files("topkcrawler.web") / "static" / "app.css").read_text("utf-8")
    page = environment.get_template("report/file.html").render(standing=standing, style=style)
    return page.encode("utf-8", "replace")
