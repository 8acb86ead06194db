"""The merged ranking, and the aliases that correct it."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.library.aliases import remove_alias, store_alias, stored_aliases
from topkcrawler.library.merge import merge
from topkcrawler.library.results import results
from topkcrawler.library.search import search
from topkcrawler.library.voting.matrix import FILE_SOURCES, matrix
from topkcrawler.library.voting.related import related_lists
from topkcrawler.page.text import visible_text
from topkcrawler.web.views.blueprint import pages, same_question
from topkcrawler.web.views.downloads import download, is_download
from topkcrawler.web.views.sources import asked, asked_query, asked_selection, open_library, read_aliases

_HEAT_MAP_ROWS = 100
_HEAT_MAP_SOURCES = 24
_LISTS_FOUND = 12


@pages.get("/merge")
def merge_page() -> ResponseReturnValue:
    if (selection := asked_selection("q")).is_empty:
        return redirect(url_for(".home"))
    with open_library() as library:
        aliases = read_aliases(library)
        merged = merge(library, selection, aliases)
        if is_download():
            whole = matrix(merged, None, FILE_SOURCES)
            return download(f"merged {asked('q')}", merged.rows, lambda: (whole.header(), whole.values()))
        names = {name for row in merged.rows for name in (row.name, *row.aliases)}
        wanted = asked_query("find")
        return render_template(
            "brand/merge.html",
            selection=selection,
            merged=merged,
            table=matrix(merged, _HEAT_MAP_ROWS, _HEAT_MAP_SOURCES),
            related=related_lists(library, merged, aliases),
            joined=[(name, alias) for name, alias in stored_aliases(library) if alias in names],
            candidates=search(library, wanted, _LISTS_FOUND) if wanted else None,
            found=results(library, selection.query) if selection.query and not merged.rows else None,
        )


@pages.post("/aliases")
def change_alias() -> ResponseReturnValue:
    """Join `alias` to `name` or, without a name, undo that."""
    name, alias = request.form.get("name", ""), request.form.get("alias", "")
    if not visible_text(alias):
        abort(400, "Give the alias.")
    with open_library() as library:
        if visible_text(name):
            store_alias(library, name, alias)
        else:
            remove_alias(library, alias)
    return redirect(same_question(".merge_page"), 303)
