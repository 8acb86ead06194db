"""What the CRFs see: word, lemma, part of speech and concept, in a window round an anchor or a word."""

from collections.abc import Iterator

from topkcrawler.titles.anchors import Anchor, is_ranking_word, is_superlative
from topkcrawler.titles.tokens import ARTICLES, PREPOSITIONS, PRONOUNS, Token, clause_around

_WINDOW = 3
_FARTHEST = 6
_PLACE_IN_A_LIST = frozenset({"one", "no", "number", "among", "makes", "made", "named", "voted", "ranks"})
_CLOSED_WORDS = PREPOSITIONS | ARTICLES | {"and", "or", "&", "most", "top", ",", "'s"}


def role(token: Token) -> str:
    """A coarse part of speech, in which the little words that shape a title stand for themselves."""
    word = token.word
    if token.clause < 0:
        return "|"
    if token.lower in _CLOSED_WORDS:
        return token.lower if token.lower in ("of", "to", "top", "most", ",", "'s") else word.tag[:2]
    if token.lower in PRONOUNS:
        return "PRO"
    if is_superlative(token):
        return "SUP"
    if word.is_plural:
        return "PL"
    if word.tag in ("VBD", "VBN"):
        return "ED"
    if word.tag in ("VBG", "MD", "CD", "SYM"):
        return word.tag
    return word.classes[:1] or "?"


def noun_phrase(tokens: list[Token], roles: list[str], anchor: Anchor) -> range:
    """The words that the anchor counts or ranks, up to their head noun. Empty where none follow it."""
    start, stop = anchor.stop, clause_around(tokens, anchor.start).stop
    if start < stop and tokens[start].lower == "of":
        start += 1
    head = start - 1
    for at in range(start, stop):
        ends = tokens[at].lower in PREPOSITIONS or roles[at] in ("PRO", "MD")
        if (
            at > start
            and ends
            and not (
                roles[at] == "to"
                and roles[head] != "PL"
                and roles[at - 1] == "n"
                and "PL" in roles[at : at + 4]
            )
        ):
            break
        if head >= start and roles[head] == "PL" and roles[at] not in ("PL", "'s"):
            break
        if roles[at] in ("PL", "n", "N", "?"):
            head = at
    return range(start, head + 1)


def anchor_features(tokens: list[Token], roles: list[str], anchor: Anchor) -> list[str]:
    """Evidence on whether a number is k, or whether a ranking word heads a list."""
    clause = clause_around(tokens, anchor.start)
    features = [
        "bias",
        *_own(tokens, anchor),
        *_window(tokens, roles, anchor),
        *_lead_in(tokens, roles, anchor, clause),
        *_counted_things(tokens, roles, anchor, clause),
    ]
    features += {
        f"has={token.word.lemma}" for token in tokens if token.clause >= 0 and token.word.tag != "CD"
    }
    return features


def _own(tokens: list[Token], anchor: Anchor) -> Iterator[str]:
    token = tokens[anchor.start]
    yield f"segment={min(token.segment, 2)}"
    yield f"last_segment={token.segment > 0 and token.segment == tokens[-1].segment}"
    if anchor.k is None:
        yield f"word={token.lower}"
        yield f"year={any(len(t.lower) == 4 and t.lower.startswith('20') for t in tokens)}"
        return
    yield f"k={anchor.k}"
    yield f"size={anchor.k.bit_length()}"
    yield f"digits={token.text[0].isdigit()},{anchor.k < 5}"
    yield f"round={anchor.k % 5 == 0},{anchor.k > 50}"
    yield f"open={anchor.open_ended},{'-' in token.text}"


def _window(tokens: list[Token], roles: list[str], anchor: Anchor) -> Iterator[str]:
    near = {}
    for offset in (*range(-_WINDOW, 0), *range(1, _WINDOW + 1)):
        at = anchor.start + offset if offset < 0 else anchor.stop + offset - 1
        near[offset] = roles[at] if 0 <= at < len(tokens) else "|"
        yield f"role{offset}={near[offset]}"
        if 0 <= at < len(tokens) and abs(offset) < _WINDOW:
            token = tokens[at]
            yield f"lemma{offset}={token.word.lemma}"
            yield f"tag{offset}={token.word.tag}"
            if abs(offset) == 1:
                yield f"word{offset}={token.lower}"
                yield f"concept{offset}={token.word.concept}"
                yield f"classes{offset}={token.word.classes}"
    yield f"roles-1+1={near[-1]},{near[1]}"
    yield f"roles-2-1={near[-2]},{near[-1]}"
    yield f"roles+1+2={near[1]},{near[2]}"
    yield f"roles+1+3={near[1]},{near[2]},{near[3]}"


def _lead_in(tokens: list[Token], roles: list[str], anchor: Anchor, clause: range) -> Iterator[str]:
    """What stands before "the top 10": nothing in a list's title, a subject and a verb in news of one."""
    start = anchor.start
    while start > clause.start and (
        roles[start - 1] in ("DT", "top", "SUP") or tokens[start - 1].lower in ("my", "our", "these")
    ):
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
        yield f"lead_role={roles[start - 1]}"
        yield f"lead_preposition={tokens[start - 1].lower in PREPOSITIONS}"
    for at in range(start):
        if tokens[at].lower in _PLACE_IN_A_LIST or tokens[at].lower[0] == "#":
            yield "after_a_rank"
        if at >= clause.start:
            yield f"lead_has={roles[at]}"


def _counted_things(tokens: list[Token], roles: list[str], anchor: Anchor, clause: range) -> Iterator[str]:
    phrase = noun_phrase(tokens, roles, anchor)
    rest = range(max(phrase.stop, anchor.stop), clause.stop)
    ranked = any(
        is_ranking_word(tokens[at])
        for at in range(max(anchor.start - 1, 0), rest.start)
        if at != anchor.start
    )
    yield f"ranked={ranked}"
    yield f"plural_follows={'PL' in roles[anchor.stop : clause.stop]}"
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
    for at in phrase[:-1]:
        yield f"modifier={roles[at]}"
        yield f"modifier_concept={tokens[at].word.concept}"
    yield f"next_role={roles[rest[0]] if rest else '|'},{plural}"
    if rest:
        yield f"next_word={tokens[rest[0]].lower}"
        yield f"next_tag={tokens[rest[0]].word.tag}"
        yield f"next_concept={roles[rest[0]]},{head.concept}"
    yield from {f"rest_has={roles[at]}" for at in rest}


def word_features(tokens: list[Token], roles: list[str], anchor: Anchor, marks: list[str]) -> list[list[str]]:
    """For each word, evidence on which field it is part of. `marks` tell what rules take a word for."""
    phrase = noun_phrase(tokens, roles, anchor)
    main = tokens[anchor.start]
    padded_roles = ["|", "|", *roles, "|", "|"]
    words = ["", *(token.lower for token in tokens), ""]
    padded_marks = ["", *marks, ""]
    head = tokens[phrase[-1]].word if phrase else None
    headed = "none" if head is None else "plural" if head.is_plural else "singular"
    opinion_ahead = any(is_ranking_word(tokens[at]) for at in phrase)
    sequence = []
    for at, token in enumerate(tokens):
        zone = _zone(token, at, main, anchor, phrase)
        before, own, after = padded_roles[at + 1 : at + 4]
        distance = max(-3, min(at - anchor.stop + 1 if at >= anchor.stop else at - anchor.start, _FARTHEST))
        features = [
            f"zone={zone}",
            f"zone={zone},{headed}",
            f"word={token.lower}",
            f"role={own},{zone}",
            f"word-1={words[at]}",
            f"word+1={words[at + 2]}",
            f"roles-1={before},{own},{zone}",
            f"roles+1={own},{after},{zone}",
        ]
        if token.clause == main.clause or headed != "plural":
            features += (
                f"lemma={token.word.lemma},{zone}",
                f"tag={token.word.tag}",
                f"classes={token.word.classes},{zone}",
                f"concept={token.word.concept}",
                f"ending={token.lower[-3:]}",
                f"distance={distance},{own}",
                f"roles-2={padded_roles[at]},{before},{zone}",
                f"roles+2={after},{padded_roles[at + 4]},{zone}",
                f"ranking={is_ranking_word(token)},{zone},{opinion_ahead}",
            )
        if marks[at]:
            features += (f"mark={part}" for part in marks[at].split())
            features += (f"mark={marks[at]}", f"mark={marks[at].split()[0]},{zone}")
        if padded_marks[at] != marks[at]:
            features.append(f"mark-1={padded_marks[at].partition(' ')[0]}")
        sequence.append(features)
    return sequence


def _zone(token: Token, at: int, main: Token, anchor: Anchor, phrase: range) -> str:
    if anchor.start <= at < anchor.stop:
        return "ranking" if anchor.k is None else "k"
    if at in phrase:
        return "head" if at == phrase[-1] else "first" if at == phrase[0] else "modifier"
    side = "before" if at < anchor.start else "after"
    return (
        side
        if token.clause == main.clause
        else f"clause_{side}"
        if token.segment == main.segment
        else f"segment_{side}"
    )
