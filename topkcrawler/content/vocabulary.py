"""The stock phrases of list articles: awards, labels, calls to action, and what belongs to no item."""

import re


def _any_of(phrases: str, before: str = "", after: str = "", flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """A pattern of one phrase a line, with either apostrophe, and by default in any case."""
    choices = "|".join(line.strip() for line in phrases.strip().splitlines())
    return re.compile(f"{before}(?:{choices}){after}".replace("'", "['’]"), flags)


AWARD = _any_of(
    r"""
    best(?! buy\b| western\b)
    top(?= (?:pick|choice|rated|for|overall|value|budget)\b|-rated)
    runners?[ -]up|winner|favou?rite|honou?rable mention
    cheapest|easiest|most \w+
    also (?:great|good|consider)
    (?:great|good|ideal|perfect|excellent) (?:for|value)
    (?:\S{1,20} ){1,2}(?:pick|choice)(?=$|:| for\b| [–—|-])
    """,
    before=r"\W{0,3}(?:(?:the|our|my|a|an|another|also|overall|second|next)[ -]){0,2}",
    after=r"(?!\w)",
)
"""How an award starts. Some names start so too, so it takes several in one list to be believed."""

PLAIN_AWARD = _any_of(
    r"""
    best (?:[^\s:]{1,20} ){0,6}(?:for|overall|under|of \d{4})\b
    best (?:value|budget|premium|cheap|free|splurge)\b
    overall (?:best|winner)|runner[ -]up|winner$
    (?:top|budget|upgrade|value|premium|staff|our|editor(?:'s|s'|s)) (?:pick|choice)
    """,
    before="(?:(?:the|our|my) )?",
)
"""An award that no name reads like."""

BADGE = _any_of(r"new entry|re-?entry|new!|tied?|joint|sponsored|updated|(?:live )?demo|(?:read )?review")
"""What stands beside a name and says nothing of the thing."""

CONCLUSION = _any_of(
    r"""
    (?:in )?conclusions?\b|in summary|(?:final|closing) (?:thoughts|words|notes)
    (?:to )?(?:wrap|sum)(?:ping|ming)? (?:it |things )?up
    frequently asked|faqs?\b|honou?rable mentions|methodology
    how (?:we|i) (?:test|chose|choose|pick|rank|select)
    (?:and |so,? |well,? )?there you (?:have it|go)
    that(?:'s| is) (?:it|all|our list|a wrap)\b|that (?:concludes|wraps|completes|rounds)
    (?:we|i) hope (?:you|th[aeio])|thank(?:s| you) for\b
    did we miss|(?:do|did|have) you (?:have any|agree|tried any|enjoy|like this)
    (?:which|what)(?: one)?(?: of these|'s your| (?:is|are) your| did we)
    let (?:us|me) know|leave a (?:comment|reply)
    whichever (?:one |of these |\w+ )?you|(?:all|any|each) of these\b
    share this|(?:related|more) (?:articles|posts|stories)|you (?:may|might) also
    this (?:article|post|story) (?:was|originally|first)|(?:note: )?the views and opinions
    about the author|filed under|posted (?:in|by)|follow .{1,50} on (?:twitter|instagram|facebook|x\b)
    .{3,40} is an? (?:[\w-]+ ){0,3}(?:freelance|staff|contributing) (?:\w+ )?(?:writer|journalist|editor)
    """,
    before=r"\W{0,3}",
)
"""How the text after a list starts."""

FURNITURE = _any_of(
    r"""
    (?:advertisements?|ads?|sponsored(?: content| links?)?|promoted|loading)\W*$
    (?:share|tweet|pin it|save|print|close|facebook|twitter|pinterest|reddit|linkedin)\W*$(?<!:)
    (?:(?:show|see|view|read) (?:more|less|all|fullsize)|back to (?:the )?top|next|previous)\W*$
    (?:(?:page|image|slide) \d+ )?of \d+$
    (?:read (?:more|also|next)|(?:see|read) also|also (?:read|see)|related(?: \w+)?|learn more|more) ?[:|»>]
    (?:recommended reading|further reading|don't miss|up next|advertisement|sponsored|ad|share this) ?[:|»>]
    (?:(?:image|photo|picture)s? (?:credits?|source)|credits?|image|photo(?:graph)?|pictured?) ?[:|]
    (?:image|photo(?:graph)?) (?:by|via|from|courtesy)\b|courtesy of\b|©|a post shared by
    (?:article|story|content) continues|continue reading
    (?:sign up|subscribe) (?:for|to) (?:our|my)\b|we (?:may )?earn (?:a )?commission
    on sale$
    (?:swipe|scroll|jump|skip) to\b
    """,
    before=r"\W{0,3}",
)
"""A line that serves the page, not the item beside it."""

REMARK = _any_of(
    r"""
    note|n\.?b\.?|fyi|p\.?s\.?|did you know\??|see|update
    disclaimer|disclosure|editor's note|for (?:example|instance)
    """
)
"""What opens an aside to the reader, in the form of a label."""

CALL_TO_ACTION = _any_of(
    r"""
    visit|buy|shop|order|book|try|get|download|view|check|go to|watch|listen
    see (?:it|at|on|price|deal|details)|learn more|more (?:info|details)
    read (?:more|review|(?:our|my|the) (?:full|complete|in-depth|review))
    (?:official )?(?:web)?site|homepage
    \S{0,3}\d[\d.,]{0,12} (?:at|from|on)
    """,
    before=r"\W{0,3}",
    after=r"\b",
)

PROS_OR_CONS = _any_of(
    r"""
    (?:the )?(?:pros|cons|advantages|disadvantages|strengths|weaknesses|drawbacks)|the (?:good|bad)
    reasons to (?:buy|avoid)|(?:what )?(?:we|i) (?:don't |didn't |dis)?(?:like|love)d?
    """
)

WORKS = _any_of(r"\b(?:film|movie|game|book|novel|show|serie|anime|album|podcast|sequel|rpg|documentarie)s\b")
"""Concepts whose names often have a subtitle after a colon."""

MODEL_SUFFIX = _any_of(
    r"\w{0,2}\d{1,3}[a-z]{0,2}|[a-z]{1,2}|iii|pro|max|plus|mini|ultra|lite|air|vs|versus|and"
)
"""A word after a name that makes it another thing's: "Aster 2", "Aster Pro"."""

PRICE_LABEL = _any_of(
    r"""
    \b(?:prices?|pricing|msrp|rrp|admission|fare)\b(?! (?:change|rank|rating|score|range \())
    ^(?:(?:starting|monthly|annual|yearly|average|total|approx\.?|estimated|typical) )?(?:cost|fee)s?\b(?! of)
    ^(?:now|from|sale|entry(?: fee)?|tickets?)$
    """
)
FORMER_PRICE_LABEL = _any_of(r"\b(?:was|old|original|regular|list|previous|launch|msrp|rrp)\b")
RANK_LABEL = _any_of(r"#|№|(?:no|nr|number|rank|ranking|rk|pos|position|place|sr?\.? ?no)\.?")
REFERENCE_LABEL = _any_of(r"ref(?:erence)?(?:s|\(s\))?\.?")
DESCRIPTION_LABEL = _any_of(r"description|summary|overview|synopsis|about")
LINK_LABEL = _any_of(r"(?:official )?(?:web ?site|site|url|link|homepage)")

SHARE_LINK = _any_of(
    r"""
    /share(?:r\b|article|-offsite|\.php|\?|/url)|/intent/(?:tweet|post|compose)|/pin/create|/submit\?
    //(?:wa\.me/\?|api\.whatsapp\.com)|[?&]share=|addtoany\.com|/dialog/(?:share|feed|send)|/bookmarklet/
    """
)
DECORATIVE_IMAGE = _any_of(
    r"""
    /(?:spacer|pixel|blank|transparent|gr[ae]y|clear|loading|loader|spinner|1x1)[\d_x-]{0,9}\.\w{3,4}$
    (?:placeholder|lazy(?:load)?|sprite|checkmark|pin-?it)[\W\d_]{0,12}(?:gif|png|svg|jpe?g|webp)\b
    /(?:emoji|smilies)/|/icons?/[^/]{1,60}\.svg|gravatar\.com
    """,
    flags=re.NOFLAG,
)
"""For an address in lower case that starts with a slash: so it is several times faster to search for."""
