"""How right the fields of a right list are: `python -m benchmarks.fields`.

The fields are read by rules, which were written while reading the pages of two thirds of the labelled sites.
The other third is scored apart, and its misses are never listed, so that its figures hold for new sites.
"""

import re
import zlib
from datetime import date

from benchmarks.corpus import SETS, Corpus, Row, corpus_parser
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.page.document import Page
from topkcrawler.page.text import words

PARTS = ("read", "unread")
_WORDS_OF_A_CUT_LABEL = 8


def part_of(label: Row) -> str:
    return "unread" if zlib.crc32(label["site"].encode()) % 3 == 0 else "read"


def right_lists(extractor: Extractor, corpus: Corpus, name: str) -> list[tuple[Row, Row]]:
    """The record and the label of each page whose list is found."""
    found = []
    for label in corpus.labels(name):
        if label["kind"] in ("counted", "uncounted"):
            page = Page(corpus.html(label, name), f"file:///{label['id']}.html")
            record = run_flow(extractor, page).record
            if record and corpus.scorer["is_right"](row := record.to_dict(), label):
                found.append((row, label | {"states_date": states_date(page, label)}))
    return found


def states_date(page: Page, label: Row) -> bool:
    """Whether the labelled date stands anywhere in the file. Some are from scripts that the corpus lacks."""
    if not label.get("published"):
        return False
    day = date.fromisoformat(label["published"])
    d, m = f"0?{day.day}", f"0?{day.month}"
    forms = (
        rf"{day:%Y.?%m.?%d}|{day:%b}\w*\.? {d}\w*,? {day.year}|\b{d}\w*[ -]{day:%b}\w*\.?,?[ -]{day.year}"
        rf"|\b(?:{m}[./-]{d}|{d}[./-]{m})[./-]{day.year}"
    )
    return re.search(forms.encode(), page.utf8, re.IGNORECASE) is not None


def is_cut_label(name: str, label: str) -> bool:
    """Where an item is a whole sentence, its label is that sentence's first words, which is no name."""
    terms = words(label)
    return len(label.split()) == _WORDS_OF_A_CUT_LABEL and words(name)[: len(terms)] == terms


def score(pairs: list[tuple[Row, Row]], scorer: Row, misses: list[str]) -> dict[str, float]:
    records, labels = [record for record, _ in pairs], [label for _, label in pairs]
    figures = {"right_lists": len(pairs), **scorer["content_figures"](pairs)}
    if not any("attributes" in item for label in labels for item in label["items"]):
        del figures["attribute_recall"]
    shares = []
    for record, label in pairs:
        wrong = [
            (item["name"], wanted["name"])
            for item, wanted in zip(record["items"], label["items"], strict=True)
            if scorer["squeezed"](item["name"]) != scorer["squeezed"](wanted["name"])
            and not is_cut_label(item["name"], wanted["name"])
        ]
        shares.append(1 - len(wrong) / len(label["items"]))
        if wrong:
            got, wanted = wrong[0]
            misses.append(
                f"{label['id']} {len(wrong)} of {len(label['items'])} names: got {got!r}, wanted {wanted!r}"
            )
    figures["names_exact_uncut"] = sum(shares) / max(len(shares), 1)
    figures |= scorer["score_fields"](records, labels, misses)
    stated = scorer["score_fields"](records, [label for label in labels if label["states_date"]], [])
    return figures | ({"date_f1_stated": stated["date_f1"]} if stated else {})


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--set", choices=SETS, action="append", help="only this set; may be given again")
    parser.add_argument("--misses", action="store_true", help="list the wrong fields of the read sites")
    parser.add_argument(
        "--min-confidence", type=float, default=0.0, help="0, the default, gives the most lists to measure on"
    )
    args = parser.parse_args()
    corpus, scorer = args.corpus, args.corpus.scorer
    extractor = Extractor(min_confidence=args.min_confidence)
    misses: list[str] = []
    for name in args.set or SETS:
        pairs = right_lists(extractor, corpus, name)
        columns = [
            score(
                [pair for pair in pairs if part_of(pair[1]) == part], scorer, misses if part == "read" else []
            )
            for part in PARTS
        ]
        columns.append(score(pairs, scorer, []))
        print(f"{name:22}" + "".join(f"{part:>8}" for part in (*PARTS, "all")))
        for figure in columns[-1]:
            print(f"  {figure:20}" + "".join(f"{column.get(figure, 0):8.3g}" for column in columns))
    if args.misses:
        print(*misses, sep="\n")


if __name__ == "__main__":
    main()
