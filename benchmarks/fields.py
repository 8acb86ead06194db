"""How right the fields of a right list are: `python -m benchmarks.fields`.

The readers and their weights were written on the development sites. The held-out sites are scored apart, and
their misses are never listed, so that their figures hold for new sites.
"""

import json
import re
import sys
import zlib
from datetime import date
from pathlib import Path

from benchmarks.corpus import SETS, Corpus, Row, corpus_parser
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.training.labelled_pages import fold_of

PARTS = ("development", "held-out")
BASELINE = Path(__file__).with_name("fields.json")
# The sets that are scored together. Only `lists` has labels for more than names.
GROUPS = {name: (name,) for name in SETS if name not in ("sites", "posts")} | {
    "sites+posts": ("sites", "posts")
}
_CHECKED = ("lists", "sites+posts")
# Another ranker finds other lists, and one labelled item moves a held-out figure by a point or more.
_ALLOWED_DROP = {"development": 0.02, "held-out": 0.04}
_WORDS_OF_A_CUT_LABEL = 8


def part_of(label: Row, group: str) -> str:
    site = label["site"]
    return PARTS[fold_of(site) == 0 if group == "sites+posts" else zlib.crc32(site.encode()) % 3 == 0]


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


def fallen(figures: dict[str, dict[str, dict[str, float]]]) -> list[str]:
    return [
        f"{name} of {group}, {part}: {now:.3f} from {before:.3f}"
        for group, parts in json.loads(BASELINE.read_text()).items()
        for part, recorded in parts.items()
        for name, before in recorded.items()
        if (now := figures[group][part].get(name, 0)) < before - _ALLOWED_DROP[part]
    ]


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--set", choices=GROUPS, action="append", help="only this set; may be given again")
    parser.add_argument("--misses", action="store_true", help="list the development sites' wrong fields")
    parser.add_argument("--check", action="store_true", help=f"fail if a figure fell below {BASELINE.name}")
    parser.add_argument("--record", action="store_true", help=f"write the figures to {BASELINE.name}")
    parser.add_argument(
        "--min-confidence", type=float, default=0.0, help="0, the default, gives the most lists to measure on"
    )
    args = parser.parse_args()
    extractor = Extractor(min_confidence=args.min_confidence)
    misses: list[str] = []
    figures = {}
    for group in _CHECKED if args.check or args.record else args.set or GROUPS:
        pairs = [pair for name in GROUPS[group] for pair in right_lists(extractor, args.corpus, name)]
        figures[group] = {
            part: score(
                [pair for pair in pairs if part_of(pair[1], group) == part],
                args.corpus.scorer,
                misses if part == PARTS[0] else [],
            )
            for part in PARTS
        }
        print(f"{group:22}" + "".join(f"{part:>13}" for part in PARTS))
        for name in figures[group][PARTS[0]]:
            print(f"  {name:20}" + "".join(f"{figures[group][part].get(name, 0):13.3g}" for part in PARTS))
    if args.misses:
        print(*misses, sep="\n")
    if args.record:
        recorded = {
            group: {
                part: {name: round(value, 3) for name, value in own.items() if name != "right_lists"}
                for part, own in parts.items()
            }
            for group, parts in figures.items()
        }
        BASELINE.write_text(json.dumps(recorded, indent=2) + "\n")
    if args.check and (drops := fallen(figures)):
        sys.exit(f"Fields fell too far below {BASELINE.name}: {'; '.join(drops)}.")


if __name__ == "__main__":
    main()
