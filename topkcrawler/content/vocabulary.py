"""The stock phrases of list articles that several readers look for. knowledge/languages/ has their words."""

from topkcrawler.knowledge.wordlists import local_pattern, local_words

AWARD = local_pattern(r"\W{0,3}(?:{award.lead_in_words}[ -]){0,2}{award.openings}(?!\w)")
"""How an award starts. Some names start so too, so it takes several in one list to be believed."""

PLAIN_AWARD = local_pattern("{award.unmistakable}")
"""An award that no name reads like."""

BADGE = local_pattern("{name.badges}")
"""What stands beside a name and says nothing of the thing."""

CONCLUSION = local_pattern(r"\W{0,3}{article.conclusions}")
"""How the text after a list starts."""

BOILERPLATE = local_pattern(r"\W{0,3}(?:©|(?:☆ ?★ ?){3,}$|{article.furniture})")
"""A line that serves the page, not the item beside it."""

CALL_TO_ACTION = local_pattern(r"\W{0,3}{button.calls_to_action}\b")
PROS_OR_CONS = local_pattern("{label.pros_or_cons}")
PRICE_LABEL = local_pattern("{price.labels}")
PLAIN_PRICE_LABELS = local_words("price.plain_label_words")
RANK_LABEL = local_pattern(r"#|№|{label.ranks}\.?")
RANK_WORDS = local_words("label.rank_words")
DESCRIPTION_LABEL = local_pattern("{label.description_words}")
