"""The merged ranking, its items, and the aliases that correct it."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.library.aliases import remove_alias, split_name, store_alias, stored_aliases
from topkcrawler.library.item_table import ItemRow
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.row_tables import row_table
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.search.results import Results
from topkcrawler.library.voting.fusion import Row
from topkcrawler.library.voting.related import related_lists
from topkcrawler.library.voting.vote_table import FILE_SOURCES, matrix
from topkcrawler.page.text import visible_text
from topkcrawler.web.views.app_state import answers, asked, asked_selection, library
from topkcrawler.web.views.blueprint import paged, pages, same_question
from topkcrawler.web.views.downloads import download, is_download, without_query

_HEAT_MAP_ROWS = 100
_HEAT_MAP_SOURCES = 24
_LISTS_FOUND = 12


@pages.get("/merge")
def merge_page() -> ResponseReturnValue:
    if (selection := asked_selection("q")).is_empty:
        return without_query(redirect(url_for(".home")))
    asking = answers()
    merged = asking.merge(selection)
    if is_download():
        whole = matrix(merged, None, FILE_SOURCES)
        return download(f"merged {asked('q')}", merged.rows, lambda: (whole.header(), whole.values()))
    names = {name for row in merged.rows for name in (row.name, *row.aliases)}
    wanted = asking.query(asked("find"))
    return render_template(
        "brand/merge.html",
        selection=selection,
        merged=merged,
        table=matrix(merged, _HEAT_MAP_ROWS, _HEAT_MAP_SOURCES),
        related=related_lists(asking.library, merged, asking.aliases),
        splittable=[(row.name, name) for row in merged.rows for name in _other_names(row)],
        joined=[(name, alias) for name, alias in stored_aliases(library()) if alias in names],
        candidates=search(asking.library, wanted, _LISTS_FOUND) if wanted else None,
        found=Results(asking.library, selection.query) if selection.query and not merged.rows else None,
    )


@pages.get("/items")
def items_page() -> ResponseReturnValue:
    rows = list(answers().items(asked_selection("q")))
    if is_download():
        return download(f"items {asked('q')}", rows, lambda: row_table(ItemRow, rows))
    return render_template("lists/items.html", page=paged(rows))


@pages.post("/aliases")
def change_alias() -> ResponseReturnValue:
    """Join `alias` to `name`, or `split` it from all other names. With neither, undo either."""
    name, alias = request.form.get("name", ""), request.form.get("alias", "")
    if not visible_text(alias):
        abort(400, "Give the alias.")
    if name == alias:
        abort(400, "Choose two different rows.")
    thing = answers().merge(asked_selection("q")).things.get(alias) if visible_text(name) else None
    with library().writing():
        if "split" in request.form:
            split_name(library(), alias)
        elif visible_text(name):
            # The row's other spellings go with it.
            for each in thing.names if thing else [alias]:
                if each != name:
                    store_alias(library(), name, each)
        else:
            remove_alias(library(), alias)
    return redirect(same_question(".merge_page", _anchor="names"), 303)


def _other_names(row: Row) -> list[str]:
    """Without those that differ only in case or punctuation, which cannot be split."""
    by_key = {parse_name(name).key: name for name in row.aliases}
    return [name for key, name in by_key.items() if key != parse_name(row.name).key]
