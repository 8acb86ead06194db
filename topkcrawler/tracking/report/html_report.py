"""The report as one HTML page, which needs no other file and fetches nothing."""

from importlib import resources

from jinja2 import Environment, PackageLoader

from topkcrawler.library.display import FILTERS
from topkcrawler.tracking.report.line_chart import line_chart
from topkcrawler.tracking.report.standing import Standing


def report_page(standing: Standing) -> bytes:
    environment = Environment(
        loader=PackageLoader("topkcrawler.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(FILTERS)
    environment.globals["line_chart"] = line_chart
    style = (resources.files("topkcrawler.web") / "static" / "app.css").read_text("utf-8")
    page = environment.get_template("report/file.html").render(standing=standing, style=style)
    return page.encode("utf-8", "replace")
