"""The stock phrases of list articles that several readers look for. knowledge/languages/ has their words."""

from topkcrawler.knowledge.wordlists import pattern, word_set

AWARD = pattern(r"\W{0,3}(?:{award.lead_in_words}[ -]){0,2}{award.openings}(?!\w)")
"""How an award starts. Some names start so too, so it takes several in one list to be believed."""

PLAIN_AWARD = pattern("{award.unmistakable}")
"""An award that no name reads like."""

BADGE = pattern("{name.badges}")
"""What stands beside a name and says nothing of the thing."""

CONCLUSION = pattern(r"\W{0,3}{article.conclusions}")
"""How the text after a list starts."""

FURNITURE = pattern(r"\W{0,3}(?:©|(?:☆ ?★ ?){3,}$|{article.furniture})")
"""A line that serves the page, not the item beside it."""

CALL_TO_ACTION = pattern(r"\W{0,3}{button.calls_to_action}\b")
PROS_OR_CONS = pattern("{label.pros_or_cons}")
PRICE_LABEL = pattern("{price.labels}")
PLAIN_PRICE_LABELS = word_set("price.plain_label_words")
RANK_LABEL = pattern(r"#|№|{label.ranks}\.?")
RANK_WORDS = word_set("label.rank_words")
DESCRIPTION_LABEL = pattern("{label.description_words}")
