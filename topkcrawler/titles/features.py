"""What the CRFs see: word, lemma, part of speech and concept, in a window round an anchor or a word."""

from collections.abc import Iterator

from topkcrawler.titles.anchors import Anchor, is_ranking_word
from topkcrawler.titles.phrases import BOUNDARY, PLURAL, noun_phrase
from topkcrawler.titles.tokens import Token, clause_around

_FARTHEST = 6
_OPENERS = frozenset({"the", "my", "our", "these", "top", "best", '"', "“", "‘", "'"})
_PLACE_IN_A_LIST = frozenset({"one", "no", "number", "among", "makes", "made", "named", "voted", "ranks"})
_CLAUSE_OPENERS = frozenset({"PRO", "to", "BE", "ED", "MD", "v"})
_MEASURES = frozenset({"time", "quantity"})


def anchor_features(tokens: list[Token], roles: list[str], anchor: Anchor) -> list[str]:
    """Evidence on whether a number is k, or whether a ranking word heads a list."""
    clause = clause_around(tokens, anchor.start)
    return [
        *_own(tokens, anchor),
        *_window(tokens, roles, anchor),
        *_lead_in(tokens, roles, anchor, clause),
        *_counted_things(tokens, roles, anchor),
        *dict.fromkeys(["has=" + _shape(token) for token in tokens if token.clause >= 0]),
    ]


def _shape(token: Token) -> str:
    if token.word.tag not in ("CD", "SYM") or token.lower.isalpha():
        return token.word.lemma
    first, last = token.lower[0], token.lower[-1]
    if token.lower.isdigit():
        return "a year" if len(token.lower) == 4 else "a number"
    return f"{'0' if first.isdigit() else first}{'0' if last.isdigit() else 'a' if last.isalpha() else last}"


def _own(tokens: list[Token], anchor: Anchor) -> list[str]:
    token = tokens[anchor.start]
    features = [
        "bias",
        f"segment={min(token.segment, 2)}",
        f"last_segment={token.segment > 0 and token.segment == tokens[-1].segment}",
    ]
    if anchor.k is None:
        return [*features, f"word={token.lower}"]
    return [
        *features,
        f"k={anchor.k}",
        f"size={anchor.k.bit_length()}",
        f"digits={token.text[0].isdigit()},{anchor.k < 5}",
        f"round={anchor.k % 5 == 0},{anchor.k > 50}",
        f"open={anchor.open_ended},{'-' in token.text}",
    ]


def _window(tokens: list[Token], roles: list[str], anchor: Anchor) -> list[str]:
    left2, left1 = [BOUNDARY, BOUNDARY, *roles][anchor.start : anchor.start + 2]
    right1, right2, right3 = [*roles, BOUNDARY, BOUNDARY, BOUNDARY][anchor.stop : anchor.stop + 3]
    features = [
        f"role-2={left2}",
        f"role-1={left1}",
        f"role+1={right1}",
        f"role+2={right2}",
        f"role+3={right3}",
        f"roles-1+1={left1},{right1}",
        f"roles-2-1={left2},{left1}",
        f"roles+1+2={right1},{right2}",
    ]
    for side, at in (
        ("-2", anchor.start - 2),
        ("-1", anchor.start - 1),
        ("+1", anchor.stop),
        ("+2", anchor.stop + 1),
    ):
        if 0 <= at < len(tokens):
            word = tokens[at].word
            features += (f"lemma{side}={word.lemma}", f"tag{side}={word.tag}")
            if side[1] == "1":
                features += (
                    f"word{side}={tokens[at].lower}",
                    f"concept{side}={word.concept}",
                    f"classes{side}={word.classes}",
                    f"use{side}={word.use}",
                )
    return features


def _lead_in(tokens: list[Token], roles: list[str], anchor: Anchor, clause: range) -> Iterator[str]:
    """What stands before "the top 10": nothing in a list's title, a subject and a verb in news of one."""
    start = anchor.start
    while start > clause.start and tokens[start - 1].lower in _OPENERS:
        start -= 1
    if start > clause.start and roles[start - 1] == "'s":
        yield "owned"
        start = max(start - 2, clause.start)
        start -= start > clause.start and roles[start - 1] == "DT"
    yield f"lead={min(start - clause.start, 4)}"
    yield f"opens_clause={start == clause.start}"
    yield f"opens_title={start == 0}"
    if start > clause.start:
        yield f"lead_word={tokens[start - 1].lower}"
        yield f"lead_role={roles[start - 1]},{start < anchor.start}"
        yield f"lead_pair={tokens[start - 2].lower if start > 1 else ''},{tokens[start - 1].lower}"
        yield from dict.fromkeys(f"lead_has={role}" for role in roles[clause.start : start])
    if any(token.lower in _PLACE_IN_A_LIST or token.lower[0] == "#" for token in tokens[:start]):
        yield "after_a_rank"
        yield f"after_a_rank={start == clause.start or roles[start - 1]}"


def _counted_things(tokens: list[Token], roles: list[str], anchor: Anchor) -> Iterator[str]:
    phrase = noun_phrase(tokens, roles, anchor)
    rest = range(phrase.stop, clause_around(tokens, phrase.stop - 1).stop)
    beside = tokens[max(anchor.start - 1, 0) : anchor.start] + tokens[anchor.stop : phrase.stop + 1]
    ranked = any(map(is_ranking_word, beside))
    yield f"ranked={ranked}"
    yield f"pair={anchor.k == 2},{ranked}"
    yield f"plural_follows={PLURAL in roles[anchor.stop : rest.stop]}"
    if not phrase:
        yield f"no_head,{ranked}"
        return
    head = tokens[phrase[-1]].word
    plural = head.is_plural
    yield f"head={head.lemma},{plural}"
    yield f"head_plural={plural}"
    yield f"head_plural={plural},{ranked}"
    yield f"head_concept={head.concept},{plural}"
    yield f"head_distance={min(len(phrase), 5)},{plural}"
    yield f"head_classes={head.classes}"
    if tokens[phrase[0]].word.concept in _MEASURES and roles[phrase[0]] in ("n", PLURAL):
        yield "measure"
    for at in phrase[:-1]:
        yield f"modifier={roles[at]}"
        yield f"modifier_kind={tokens[at].word.use or tokens[at].word.concept}"
    next_role = roles[rest[0]] if rest else BOUNDARY
    yield f"next_role={next_role},{plural}"
    yield f"next_concept={next_role},{head.concept}"
    if rest:
        yield f"next_word={tokens[rest[0]].lower}"
        yield f"next_tag={tokens[rest[0]].word.tag}"
    # A verb with no "that" or "you" before it makes the phrase the subject of a statement.
    opening = next((role for role in roles[rest.start : rest.stop] if role in _CLAUSE_OPENERS), None)
    yield f"then={opening}"
    yield from dict.fromkeys(f"rest_has={roles[at]}" for at in rest)


def word_features(
    tokens: list[Token], roles: list[str], anchor: Anchor, marks: list[list[str]]
) -> list[list[str]]:
    """For each word, evidence on which field it is part of. `marks` tell what rules take a word for."""
    phrase = noun_phrase(tokens, roles, anchor)
    main = tokens[anchor.start]
    padded = [BOUNDARY, BOUNDARY, *roles, BOUNDARY, BOUNDARY]
    words = ["", *(token.lower for token in tokens), ""]
    headed = "none" if not phrase else "plural" if roles[phrase[-1]] == PLURAL else "singular"
    judged = _opinion_words(tokens, roles, phrase)
    sequence = []
    for at, token in enumerate(tokens):
        zone = _zone(token, at, main, anchor, phrase)
        word = token.word
        before, own, after = padded[at + 1 : at + 4]
        features = [f"zone={zone},{headed}", f"word={token.lower}", f"role={own},{zone}", *marks[at]]
        # With a plural at hand, other clauses hold at most a time, a place or a ranking word.
        if token.clause == main.clause or at in phrase or marks[at] or headed != "plural" or own == "SUP":
            distance = at - anchor.stop + 1 if at >= anchor.stop else at - anchor.start
            features += (
                f"zone={zone}",
                f"word-1={words[at]}",
                f"word+1={words[at + 2]}",
                f"lemma={word.lemma},{zone}",
                f"tag={word.tag}",
                f"classes={word.classes},{zone}",
                f"concept={word.concept}",
                f"ending={token.lower[-3:]}",
                f"use={word.use},{zone}",
                f"distance={max(-3, min(distance, _FARTHEST))},{own}",
                f"roles-1={before},{own},{zone}",
                f"roles+1={own},{after},{zone}",
                f"roles-2={padded[at]},{before},{zone}",
                f"roles+2={after},{padded[at + 4]},{zone}",
                f"judgement={at in judged},{zone}",
            )
            if is_ranking_word(token):
                outdone = tokens[judged[0]].lower if judged and at not in judged else ""
                features += (
                    f"ranking={zone},{own},{bool(outdone)}",
                    f"ranking_before={own},{roles[judged[0]] if outdone else ''}",
                )
        sequence.append(features)
    return sequence


def _opinion_words(tokens: list[Token], roles: list[str], phrase: range) -> range:
    """The phrase's first words, if they judge: "most oddly satisfying", "weird and wonderful"."""
    start = phrase.start
    while (start < phrase.stop and roles[start] in ("DT", "'s")) or "'s" in roles[
        start : min(start + 2, phrase.stop)
    ]:
        start += 1
    stop = start
    while stop < phrase.stop - 1 and (
        roles[stop] in ("most", "r") or tokens[stop].lower in ("least", "must")
    ):
        stop += 1
    if stop < phrase.stop - 1 and (stop > start or _is_opinion_word(tokens[stop], roles[stop])):
        stop += 1
        if stop < phrase.stop - 2 and roles[stop] == "CC":
            stop += 2
    return range(start, stop)


def _is_opinion_word(token: Token, role: str) -> bool:
    return is_ranking_word(token) or (
        token.word.use == "opinion" and role != PLURAL and "a" in token.word.classes
    )


def _zone(token: Token, at: int, main: Token, anchor: Anchor, phrase: range) -> str:
    if anchor.start <= at < anchor.stop:
        return "ranking" if anchor.k is None else "k"
    if at in phrase:
        return "head" if at == phrase[-1] else "first" if at == phrase[0] else "modifier"
    side = "before" if at < anchor.start else "after"
    if token.clause == main.clause:
        return side
    return f"clause_{side}" if token.segment == main.segment else f"segment_{side}"
