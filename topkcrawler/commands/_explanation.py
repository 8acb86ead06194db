"""What `extract` prints for a person: the list, and with --explain how it was chosen."""

import textwrap
from typing import TYPE_CHECKING

from topkcrawler.items import ListItem, Title, TopKList
from topkcrawler.page.text import clipped

if TYPE_CHECKING:
    from topkcrawler.crawl.extract_spider import Finding
    from topkcrawler.decisions.decision import Decision
    from topkcrawler.lists.ranking import Ranking, Scored

_WIDTH = 110
_CANDIDATES_SHOWN = 5
_LABELS_SHOWN = 3
_FEATURES_SHOWN = 6
_LEAST_WEIGHT_SHOWN = 0.005


def outcome(finding: "Finding") -> list[str]:
    if finding.record is None:
        return [
            _line(next(filter(None, finding.item.page.titles), "(no title)")),
            finding.item.page.url or "",
            finding.reason,
        ]
    record = finding.record
    width = len(str(record.items[-1].rank))
    lines = [_line(record.title), *record.pages, _summary(record), ""]
    for item in record.items:
        lines += _item(item, width)
    return lines


def _summary(record: TopKList) -> str:
    from topkcrawler.decisions.decision import JUDGES

    promised = f" of {record.k:,} promised" if record.k not in (None, len(record.items)) else ""
    facts = [f"{len(record.items):,} items{promised}", record.ordering, f"confidence {record.confidence:.2f}"]
    if record.decided_by in JUDGES:
        facts.append(f"decided by {JUDGES[record.decided_by]}")
    if not record.complete:
        facts.append("incomplete: a part of the list could not be reached")
    return ", ".join(facts)


def _item(item: ListItem, width: int) -> list[str]:
    lines = [_line(f"{item.rank:>{width + 1}}. {item.name}" + (f" ({item.award})" if item.award else ""))]
    if item.attributes:
        pairs = "; ".join(f"{name}: {value}" for name, value in item.attributes.items())
        lines.append(_line(" " * (width + 3) + pairs))
    return lines


def explanation(finding: "Finding") -> list[str]:
    titles = zip(("<title>", "og:title", "<h1>"), finding.item.page.titles, strict=True)
    lines = ["", "Titles", *(_line(f"  {place:<11}{text}") for place, text in titles if text)]
    if finding.item.title is None:
        return [*lines, "  The page goes no further than its titles, so there are no candidates."]
    ranking = finding.item.ranking
    lines += ["", *_reading(ranking.found.title if ranking else finding.item.title)]
    return [*lines, "", *_candidates(ranking, finding.item.decision)] if ranking else lines


def _reading(title: Title) -> list[str]:
    fields = {
        "text": title.text,
        "k": "none stated" if title.k is None else f"{title.k}{' or more' * title.open_ended}",
        "concept": title.concept,
        "criterion": title.criterion,
        "when": title.when and title.when.text,
        "where": title.where and title.where.text,
    }
    heading = f"Reading: {title.kind}, confidence {title.confidence:.2f}"
    return [heading, *(_line(f"  {name:<11}{value}") for name, value in fields.items() if value)]


def _candidates(ranking: "Ranking", decision: "Decision | None") -> list[str]:
    found, shown = ranking.found, ranking.scored[:_CANDIDATES_SHOWN]
    where = f" on {len(found.pages)} pages" if len(found.pages) > 1 else ""
    sizes = "computed by the browser" if ranking.rendered else "estimated from the markup"
    lines = [f"Candidates: {len(found.candidates):,}{where}, with font sizes {sizes}"]
    if found.partial:
        lines.append("  The list goes on beyond these pages, so k was left out of the ranking.")
    if found.settled:
        lines.append("  The headings count from 1 to k, so no other candidate was looked for.")
    if ranking.close_call:
        lines.append("  It is a close call, which a browser's font sizes could change.")
    if decision:
        lines.append(f"  The page was decided by {decision.judge}, not by these scores.")
    elif ranking.changed_by_site:
        lines.append("  The site's own weights, from the decisions on its other pages, changed the answer.")
    for place, scored in enumerate(shown, 1):
        chosen = list(scored.candidate.blocks) == list(decision.lines) if decision else scored is ranking.best
        lines += ["", *_candidate(place, scored, chosen)]
    return lines


def _candidate(place: int, scored: "Scored", chosen: bool) -> list[str]:
    candidate = scored.candidate
    labels = [clipped(label, 28) for label in candidate.labels[:_LABELS_SHOWN]]
    facts = f"{len(candidate):,} × <{candidate.blocks[0].tag}>, {candidate.numbering.ordering}"
    weighed = sorted(scored.weighed.items(), key=lambda pair: -abs(pair[1]))
    rows = {
        "items": " | ".join(labels + ["…"] * (len(candidate) > _LABELS_SHOWN)),
        "rules": ", ".join(dict.fromkeys(candidate.rules)),
        "for": _features(scored, [pair for pair in weighed if pair[1] >= _LEAST_WEIGHT_SHOWN]),
        "against": _features(scored, [pair for pair in weighed if pair[1] <= -_LEAST_WEIGHT_SHOWN]),
    }
    scores = f"score {scored.score:.3f}, P {scored.p:.2f}, V {scored.v:.2f}"
    lines = [f"  {place}. {scores}: {facts}{'  (chosen)' * chosen}"]
    for name, text in rows.items():
        lines += textwrap.wrap(text, _WIDTH, initial_indent=f"     {name:<8}", subsequent_indent=" " * 13)
    return lines


def _features(scored: "Scored", weighed: list[tuple[str, float]]) -> str:
    return ", ".join(
        f"{name}={scored.features.get(name, 0):.2g}({weight:+.2f})"
        for name, weight in weighed[:_FEATURES_SHOWN]
    )


def _line(text: str) -> str:
    return clipped(text, _WIDTH)
