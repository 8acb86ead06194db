"""The stock phrases of list articles: awards, labels, calls to action, and what belongs to no item."""

import re


def _pattern(source: str) -> re.Pattern[str]:
    """A pattern that ignores case, in which a line break only continues the line."""
    return re.compile(re.sub(r"\n *", "", source), re.IGNORECASE)


AWARD = _pattern(
    r"""\W{0,3}(?:(?:the|our|my|a|an|another|also|overall|second|next)[ -]){0,2}
    (?:best(?! buy\b| western\b)|top(?= (?:pick|choice|rated|for|overall|value|budget)\b|-rated)
    |runners?[ -]up|winner|favou?rite|cheapest|easiest|most \w+|also (?:great|good|consider)
    |(?:great|good|ideal|perfect|excellent) (?:for|value)|honou?rable mention
    |(?:[\w'’-]+ ){1,2}(?:pick|choice)(?=$| for\b))(?!\w)"""
)
"""How an award starts. Some names start so too, so it takes several in one list to be believed."""

PLAIN_AWARD = _pattern(
    r"""(?:(?:the|our|my) )?(?:best (?:[\w'’-]+ ){0,6}(?:for|overall|under|of \d{4})\b
    |best (?:value|budget|premium|cheap|free|splurge)\b|overall (?:best|winner)|runner[ -]up|winner$
    |(?:top|budget|upgrade|value|premium|staff|our|editor['’]?s['’]?) (?:pick|choice))"""
)
"""An award that no name reads like."""

BADGE = _pattern(r"new entry|re-?entry|new!|tied?|joint|sponsored|updated|(?:live )?demo|(?:read )?review")
"""What stands beside a name and says nothing of the thing."""

CONCLUSION = _pattern(
    r"""\W{0,3}(?:(?:in )?conclusions?\b|final (?:thoughts|words|notes)|(?:to )?(?:wrap|sum)(?:ping|ming)? (?:it |things )?up
    |in summary|closing thoughts|frequently asked|faqs?\b|honou?rable mentions|about the author|methodology
    |how (?:we|i) (?:test|chose|choose|pick|rank|select)|(?:and |so,? |well,? )?there you (?:have it|go)
    |that(?:['’]s| is) (?:it|all|our list|a wrap)\b|that (?:concludes|wraps|completes|rounds)|(?:we|i) hope (?:you|this|these|that)
    |thanks? (?:you )?for reading|did we miss|(?:do|did|have) you (?:have any|agree|tried any|enjoy|like this)
    |(?:which|what)(?: one)?(?: of these|['’]s your| (?:is|are) your| did we)|let (?:us|me) know|leave a (?:comment|reply)
    |whichever (?:one |of these |\w+ )?you|(?:all|any|each) of these\b|share this|(?:related|more) (?:articles|posts|stories)
    |you (?:may|might) also|this (?:article|post|story) (?:was|originally|first))"""
)
"""How the text after a list starts."""

FURNITURE = _pattern(
    r"""\W{0,3}(?:(?:advertisements?|ads?|sponsored(?: content| links?)?|promoted|share|tweet|pin it|save|print|loading|close
    |(?:show|see|view|read) (?:more|less|all)|back to (?:the )?top|next|previous|(?:page |image )?\d+ (?:of|/) \d+)\W*$
    |(?:read (?:more|also|next)|(?:see|read) also|also (?:read|see)|related(?: \w+)?|recommended(?: reading)?|further reading
    |learn more|more|don['’]t miss|up next|advertisement|sponsored|ad|tags?|share(?: \w+)?
    |(?:(?:image|photo|picture)s? )?(?:credits?|source)|image|photo(?:graph)?|picture) ?[:|»>]
    |(?:image|photo(?:graph)?) (?:by|via|courtesy)\b|courtesy of\b|©|(?:article|story|content) continues|continue reading
    |read (?:our|my|the) (?:full|complete|in-depth)\b|(?:sign up|subscribe) (?:for|to) (?:our|the|my)\b
    |(?:swipe|scroll) to\b|we (?:may )?earn (?:a )?commission|jump to\b|skip to\b)"""
)
"""A line that serves the page, not the item beside it."""

CALL_TO_ACTION = _pattern(
    r"""\W{0,3}(?:(?:visit|buy|shop|order|book|try|get|download|view|check|go to|see (?:it|at|on|price|deal|details)|watch|listen
    |learn more|read (?:more|(?:our |the |full )*review)|(?:official )?(?:web)?site|homepage|more (?:info|details))\b
    |\S{0,3}[\d.,]+ (?:at|from|on) )"""
)

PROS_OR_CONS = _pattern(
    r"""(?:the )?(?:pros?|cons?|advantages|disadvantages|strengths|weaknesses|drawbacks|good|bad|for|against|likes|dislikes
    |reasons to (?:buy|avoid)|(?:what )?(?:we|i) (?:don['’]t |didn['’]t |dis)?(?:like|love)d?)"""
)

PRICE_LABEL = _pattern(
    r"\b(?:prices?|pricing|costs?|msrp|rrp|fees?|fare|admission|entry|tickets?)\b|^(?:now|from|sale)$"
)
FORMER_PRICE_LABEL = _pattern(r"\b(?:was|old|original|regular|list|previous|launch|msrp|rrp)\b")
RANK_LABEL = _pattern(r"#|(?:no|nr|number|rank|ranking|pos|position|place|s\.? ?no|sr\.? ?no)\.?")
REFERENCE_LABEL = _pattern(r"ref(?:erence)?(?:s|\(s\))?\.?")
DESCRIPTION_LABEL = _pattern(r"description|summary|overview|synopsis|about")
LINK_LABEL = _pattern(r"(?:official )?(?:web ?site|site|url|link|homepage)")

SHARE_LINK = _pattern(
    r"""/sharer?(?:\.php|/sharer|article|-offsite|\?)|/intent/(?:tweet|post)|/pin/create|/submit\?|//(?:wa\.me/\?|api\.whatsapp\.com)
    |[?&]share=|addtoany\.com|/dialog/(?:share|feed|send)|/bookmarklet/"""
)
DECORATIVE_IMAGE = _pattern(
    r"""(?<![a-z])(?:spacer|pixel|blank|transparent|placeholder|lazy(?:load)?|loading|loader|spinner|1x1|emoji|smilies|gravatar
    |sprite|checkmark|pin-?it)(?:[\W\d_]{0,12}(?:gif|png|svg|jpe?g|webp)\b|/(?=\w{1,5}\.|\d))|/emoji/|/icons?/|gravatar\.com"""
)
