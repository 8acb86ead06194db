"""Generated titles: the paper's patterns, today's variants of them, and titles that only look like them.

They teach the CRFs forms that a few thousand real titles hold too rarely, and let a few labelled titles
suffice for a model.
"""

import random
import re
from collections.abc import Iterator

from topkcrawler.titles.anchors import NUMBER_WORDS
from topkcrawler.training.labels import Kind, LabelledTitle

_TITLES_A_PATTERN = 10


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]


_FILLERS = {
    "things": _listed(
        """singers, buildings, football teams, laptops, hiking trails, museums, novels, coffee makers,
        podcasts, universities, beaches, horror movies, project management tools, cities, running shoes,
        restaurants, board games, electric cars, hotels, songs, dog breeds, credit cards, national parks,
        TV shows, rivers, players, apps, houseplants, pasta recipes, albums, startups, islands, bridges,
        air purifiers, painters, accounting software, camping gear, Python libraries, mountains, airlines,
        web hosting services, gifts, countries, languages, banks, wireless headphones, inventions,
        castles, exercises, companies, people"""
    ),
    "thing": _listed(
        "laptop, restaurant, film, hotel, dentist, law firm, player, airline, city, pizza, album"
    ),
    "advice": _listed(
        """tips, ways, reasons, steps, ideas, mistakes, facts, habits, lessons, signs, questions,
        strategies, examples, rules, myths, secrets, tricks, benefits, trends, things, methods,
        principles, skills"""
    ),
    "best": _listed("best, best, best, worst, greatest"),
    "superlative": _listed(
        """tallest, fastest, largest, cheapest, oldest, richest, safest, longest, smallest, happiest,
        deadliest, scariest, healthiest, busiest, strongest, best-selling, highest-paid, highest rated,
        fastest growing"""
    ),
    "most": [
        f"{degree} {adjective}"
        for degree in ("most", "most", "most", "least")
        for adjective in _listed("expensive, popular, beautiful, influential, visited, reliable, anticipated")
    ],
    "opinion": _listed(
        """amazing, essential, great, useful, simple, easy, stunning, fun, powerful, famous, underrated,
        classic, incredible, affordable, clever, delicious, unforgettable, must-have, iconic, brilliant,
        proven, cute, gorgeous, strange, terrifying, excellent, handy, beautiful, popular, awesome,
        favorite, legendary, smart, remarkable, effective, crucial, fantastic, unexpected, overlooked,
        charming, epic, genius, hidden, rare"""
    ),
    "opinions": _listed(
        """quick and easy, weird and wonderful, fun and creative, really useful, super simple,
        truly great, surprisingly good, incredibly cheap, very best, most oddly satisfying,
        most widely used, must read"""
    ),
    "kinded": _listed(
        """French films, solar panels, medical schools, Japanese snacks, digital cameras, legal dramas,
        types of coffee, kinds of clouds, financial planners, public parks, social networks,
        nuclear plants"""
    ),
    "top": ["top"],
    "place": _listed(
        """the world, Europe, Canada, the UK, London, New York, Texas, Japan, Australia, the US, Paris,
        India, Chicago, South Africa, Scotland, San Francisco, Berlin, Mexico, Southeast Asia,
        New Zealand, Lisbon, Asheville, Santa Fe, Tuscany, Bruges, Mallorca"""
    ),
    "city": _listed("Chicago, London, NYC, Seattle, Toronto, UK, Texas, Boston, Sydney"),
    "owner": _listed("the world, America, Europe, Britain, Canada, Asia, London, Australia"),
    "time": _listed(
        """2009, 2014, 2019, 2022, 2024, 2025, 2026, 2027, March 2025, summer 2024, the 1990s, the 80s,
        2025-2026, the 21st century, October 2026"""
    ),
    "year": _listed("1945, 1980, 1999, 2000, 2010, 2018, 2023, 2025, 2026"),
    "always": _listed("all time, the decade, the year"),
    "relation": _listed("since, before, after, from, during, until"),
    "site": _listed(
        """Daily Ledger, New York Times, Gadget Lab, Channel 4 News, Boston Globe, Travel Notes,
        Route 66 Blog, Top Gear, Studio 54, The Kitchen Table, Best Buy, USA Today, Chicago Tribune,
        Reviews"""
    ),
    "purpose": _listed(
        """for beginners, for small businesses, to try, you need to know, for every budget,
        that are worth it, we tested, to buy, for students, money can buy, under $500,
        according to experts, you should avoid"""
    ),
    "relative": _listed(
        """that changed everything, that will surprise you, you won't believe exist,
        everyone is talking about, worth your time, explained, compared, and why they matter,
        we can't forget, to watch"""
    ),
    "explaining": _listed("understanding, discover, exploring, meet, comparing, what are, learn, here are"),
    "news": _listed("are closing, have been sold, were fined, will merge, face inquiry, go on sale"),
    "task": _listed("save money, sleep better, learn a language, clean an oven, grow tomatoes, find a job"),
    "name": _listed(
        "Maria Lopez, Acme, Oakfield College, Local bakery, Our city, Jordan Lee, Riverside Hospital"
    ),
    "product": _listed("Windows, iPhone, Pixel, Android, PlayStation, Python, Fallout, Galaxy, Java, Apollo"),
    "part": _listed("part, chapter, episode, season, day, week, level, page, volume, lesson, round, issue"),
    "units": _listed("years, days, minutes, hours, weeks, months, miles, pounds, dollars, percent, points"),
    "measure": _listed("year old, foot, inch, minute, day, hour, mile, bit, speed, star"),
    "measured": _listed("population, price, size, revenue, our readers, experts"),
    "victims": _listed("people, soldiers, workers, men, students, passengers, officers, suspects, children"),
    "fate": _listed("killed, injured, arrested, rescued, missing, charged, dead, die, evacuated, hurt"),
    "event": _listed("crash, fire, storm, protest, raid, flood, explosion"),
}
_FIELD_OF = {
    **dict.fromkeys(("things", "thing", "advice", "kinded"), "concept"),
    **dict.fromkeys(("best", "superlative", "most", "opinion", "opinions", "top"), "criterion"),
    **dict.fromkeys(("time", "year", "always"), "when"),
    **dict.fromkeys(("place", "owner", "city"), "where"),
}

# {K} is k, {N} any other number, and a slot in capitals fills no field.
_PATTERNS: dict[Kind, str] = {
    "counted": """
        {top} {K} {things}
        {top} {K} {things} in {place}
        the {top} {K} {things} of {time} | {SITE}
        top {K} {superlative} {things} in {place}
        top {K} {most} {things} of {always}
        {K} {things} {PURPOSE}
        {K} {superlative} {things}
        the {K} {superlative} {things} in {place} {RELATION} {year}
        the {K} {best} {things} {RELATION} {year}
        {K} {most} {things} in {place} - {SITE}
        the {K} {most} {things} of {time}
        {K} {best} {things} {PURPOSE} ({year})
        the {K} {best} {things} in {place} for {time}
        the {best} {K} {things} {PURPOSE}
        {K} of the {best} {things} in {place}
        {K} {opinion} {things} {PURPOSE}
        {K} {opinion} {things} in {place}
        {K} {opinion} {things} to try in {time}
        {K} {opinion} {advice} to {TASK}
        {K} {advice} to {TASK} in {N} {UNITS}
        how to {TASK}: {K} {advice}
        how to {TASK} in {K} {opinion} {advice}
        {owner}'s {K} {superlative} {things}
        {SITE}: {K} {best} {things} of {year}
        here are the {K} {best} {things} in {place}
        these are the {K} {most} {things} in {place}
        our {K} {opinion} {things} of {year}
        ranking the {K} {best} {things} of {always}
        we tested {N} {THINGS}: these are the {K} {best} {things}
        {best} {things} of {year}: top {K} picks
        {best} {things} in {place} - our top {K}
        {things}: the {top} {K}
        the {SITE} {top} {K} of {year}
        top {K}: {best} {things} in {place}
        {SITE}'s list of the {top} {K} {things}
        a guide to the {K} {best} {things}
        {EXPLAINING} the {K} {advice} {PURPOSE}
        {TASK} with these {K} {opinion} {advice}
        from {NAME} to {NAME}, {K} {things} {PURPOSE}
        {K} {things} {RELATIVE}
        {K} {advice} {RELATIVE}
        top {K} {most} {things}
        top {K} {opinion} {things} {PURPOSE}
        {K} {opinions} {things}
        {K} {opinions} {things} {RELATIVE}
        the {K} {best} {kinded}
        {K} {kinded} {PURPOSE}
        {K} {best} {city} {things}
        the 2 {best} {things} of {year}
        {PRODUCT} {N}: {K} {advice} you need to know
        {K} {best} {things} for {PRODUCT} {N}
    """,
    "uncounted": """
        {best} {things} of {time}
        the {best} {things} in {place} | {SITE}
        the {best} {things} {PURPOSE}
        {best} {thing} {year}: tested and reviewed
        {top} {things} in {place} for {time}
        the {superlative} {things} in {place}
        the {superlative} {things} {RELATION} {year}
        the {most} {things} of {always}
        list of {superlative} {things} - {SITE}
        {owner}'s {most} {things}, ranked
        these are the {best} {things} of {year}
        what are the {best} {things} {PURPOSE}?
        {things} ranked by {MEASURED}
        {things} rankings {year}
        which {thing} is {best} {PURPOSE}?
    """,
    "none": """
        {NAME} named one of the {N} {BEST} {THINGS} in {PLACE}
        {NAME} is one of {OWNER}'s top {N} {THINGS}
        {NAME} voted among the {N} {MOST} {THINGS}
        {NAME} tops list of the {N} {BEST} {THINGS}
        {NAME} makes top {N} {THINGS} list
        {NAME} ranked #{N} in top 100 {THINGS} of {YEAR}
        {NAME} is among the {SUPERLATIVE} {THINGS} in {PLACE}
        {NAME} wins {BEST} {THING} award
        why this is the {MOST} {THING} in {PLACE}
        {OWNER}'s {SUPERLATIVE} {THING} closes after {N} {UNITS}
        how to get the most out of your {THING}
        {N} {VICTIMS} {FATE} in {PLACE} {EVENT}
        at least {N} {FATE} after {EVENT}
        {EVENT} leaves {N} {VICTIMS} {FATE}
        {PRODUCT} {N} review | {SITE}
        {PRODUCT} {N} gets new {THINGS}
        {PRODUCT} {N} {ADVICE} and {ADVICE}
        {THINGS}, {PART} {N}: {ADVICE} {PURPOSE}
        how to {TASK} in {N} {UNITS}
        {N} {UNITS} of {THINGS}
        {N} {UNITS} later, {NAME} returns
        {N} {THINGS} {NEWS}
        {N} of the top 100 {THINGS} {NEWS}
        {NAME} enters the top {N}
        {NAME} is number {N} on top 50 {THINGS} list
        {N} {MEASURE} {THING} {NEWS}
        {N} {UNITS} to {TASK}
        {N} {THINGS} for $9.99 at {SITE}
        {PART} {N} of the {BEST} {THING} ever
        {THINGS} 101: a guide {PURPOSE}
    """,
}
_SLOT = re.compile(r"\{(\w+)\}")
_SPELLED = {value: word for word, value in NUMBER_WORDS.items()}
_USUAL_KS = (3, 4, 5, 5, 6, 7, 8, 9, 10, 10, 10, 11, 12, 15, 20, 21, 25, 30, 35, 50, 75, 100, 101, 250)


def generated_titles() -> Iterator[LabelledTitle]:
    """The same titles at every call. Each pattern has its own seed, so that a new one changes no other."""
    for kind, patterns in _PATTERNS.items():
        for pattern in patterns.strip().splitlines():
            chance = random.Random(pattern.strip())
            for _ in range(_TITLES_A_PATTERN):
                yield _filled(pattern.strip(), kind, chance)


def _filled(pattern: str, kind: Kind, chance: random.Random) -> LabelledTitle:
    k = chance.choice(_USUAL_KS)
    fields = {}

    def fill(slot: re.Match[str]) -> str:
        if slot[1] == "K":
            return chance.choices([str(k), _SPELLED.get(k, str(k)), f"{k}+"], [15, 4, 1])[0]
        if slot[1] == "N":
            return str(chance.choice([other for other in range(2, 41) if other != k]))
        filler = chance.choice(_FILLERS[slot[1].lower()])
        if slot[1] in _FIELD_OF:
            fields[_FIELD_OF[slot[1]]] = filler
        return filler

    text = _SLOT.sub(fill, pattern)
    text = re.sub(r"(?<![\w'])[a-z]", lambda letter: letter[0].upper(), text, count=chance.choice([0, 1]))
    return LabelledTitle(text, kind, k if kind == "counted" else None, **fields)
