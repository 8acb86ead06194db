import pytest

from tests.content.marked import field, read, sections
from topkcrawler.items import Price


def whole_price(body, **options):
    return field(sections(body, body), "price", **options)[0]


def plain(price):
    return price and Price(price.amount, price.currency, price.period)


def read_price(text):
    return plain(whole_price(f"<p>Price: {text}</p>"))


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.99", 1299.99, "USD"),
        ("1.299,00 €", 1299, "EUR"),
        ("1.050 €", 1050, "EUR"),
        ("1 299,50 zł", 1299.5, "PLN"),
        ("CHF 1’250.–", 1250, "CHF"),
        ("₹1,29,999", 129999, "INR"),
        ("Rs. 499", 499, "INR"),
        ("¥12,800", 12800, "JPY"),
        ("A$59", 59, "AUD"),
        ("CA$ 20", 20, "CAD"),
        ("$59 NZD", 59, "NZD"),
        ("R$ 1.999,90", 1999.9, "BRL"),
        ("20 EUR", 20, "EUR"),
        ("499 kr", 499, None),
        ("$.99", 0.99, "USD"),
        ("$1.2 million", 1_200_000, "USD"),
        ("$94K–$139K", 94_000, "USD"),
        ("£20–£35", 20, "GBP"),
        ("10–20 €", 10, "EUR"),
        ("From $9", 9, "USD"),
        ("99¢", 0.99, "USD"),
        ("35p", 0.35, "GBP"),
        ("50 cents", 0.5, "USD"),
        ("20 Canadian dollars", 20, "CAD"),
        ("$499 (case $29)", 499, "USD"),
        ("$20 + $5 shipping", 20, "USD"),
        ("Pack of 2 $20", 20, "USD"),
        ("$20 100 ml", 20, "USD"),
        ("Was £299, now £219", 219, "GBP"),
        ("£219 (was £299)", 219, "GBP"),
        ("RRP £299 £219", 219, "GBP"),
        ("$30 $20", 20, "USD"),
        ("$30 £20", 30, "USD"),
        ("Save $50: $149", 149, "USD"),
        ("$50 off, $149", 149, "USD"),
        ("20% off: 15,99 €", 15.99, "EUR"),
    ],
)
def test_the_current_price_of_a_text(text, amount, currency):
    assert read_price(text) == Price(amount, currency)


@pytest.mark.parametrize("text", ["", "4.5 stars", "$$$", "Was $20", "TRY IT"])
def test_texts_without_a_current_price(text):
    assert read_price(text) is None


@pytest.mark.parametrize(
    "body",
    [
        "<p><del>$30</del> <ins>$19.99</ins></p>",
        "<p>Price: <s>$30</s>$19.99</p>",
        "<div>$19<sup>99</sup></div>",
        "<div><sup>$</sup>19<sup>.99</sup></div>",
        "<div>Was</div><div>$30</div><div>Now</div><div>$19.99</div>",
        "<p>List price: $30</p><p>Sale price: $19.99</p>",
        "<p>Was: $30</p><p>Now: $19.99</p>",
        "<p>Shipping: $5</p><p>$19.99</p>",
        "<p>It beats rivals at $500.</p><a href=/buy>$19.99 at Acme</a>",
        "<p>It is sturdy, and it costs $19.99 in most shops that we checked.</p>",
        "<p>It is sturdy. Get it from <a href=/acme>Acme</a> for $19.99 (in three sizes).</p>",
        "<p>It is sturdy, and good for years of rough use in a kitchen. $19.99.</p>",
        "<p><a href=/a>View at Acme $19.99</a> <a href=/b>View at Target $25</a></p>",
        "<table><tr><th>Price (USD)<td>19.99</table>",
    ],
)
def test_an_items_price(body):
    assert field(sections(body, body), "price") == [Price(19.99, "USD")] * 2


@pytest.mark.parametrize(
    "body",
    [
        "<p>The firm raised $20 million last year and spent it on a new factory.</p>",
        "<p>Revenue: $7.7B</p>",
        "<p><del>$30</del> Sold out</p>",
        "<p>Price: on request</p>",
        "<p>Price: Free trial, then a custom quote</p>",
        "<p>Pricing: Free plan, and paid plans on request</p>",
        "<p>Prize:</p><p>$3,000</p>",
        "<p>Save $50 today</p>",
        "<p>Its graduates earn a salary of $70,000 a year.</p>",
        "<p>Video: 60p</p>",
    ],
)
def test_sums_that_are_no_price(body):
    assert field(sections(body, body), "price") == [None, None]


def test_free_is_a_price():
    assert read(sections("<p>Price: Free</p>", "<p>Price: $5</p>"))[0].price == Price(0)


@pytest.mark.parametrize(
    ("text", "amount", "period"),
    [
        ("From $9/month", 9, "month"),
        ("$9/user/mo", 9, "month"),
        ("$9 per user, per month, billed annually", 9, "month"),
        ("$7–$12 per active user a month", 7, "month"),
        ("$96 billed annually", 96, "year"),
        ("$120 a night", 120, "night"),
        ("$9 per lesson", 9, None),
        ("Free (self-hosted); Cloud $10/user/month", 10, "month"),
        ("$15 monthly, or $12/month billed annually", 12, "month"),
        ("$99/year ($8.25/month)", 99, "year"),
        ("Pro is $20/month. The API is $3/million tokens", 20, "month"),
        ("$2.99/mo, renews at $1.99/mo", 2.99, "month"),
    ],
)
def test_a_plan_s_price_has_its_period(text, amount, period):
    assert read_price(text) == Price(amount, "USD", period)


@pytest.mark.parametrize(
    "body",
    [
        "<h3>Pricing</h3><ul><li>Free: $0<li>Team: $30/month<li>Solo: $15/month</ul>"
        "<p>Further storage can be had for $3 a month.</p><h3>Rivals</h3><p>Birch $11/month</p>",
        "<p><b>Monthly pricing</b></p><ul><li>Free: $0 for one seat<li>Standard: $15 for three</ul>",
        "<h3>Plans</h3><table><tr><th>Plan<th>Price<tr><td>Free<td>$0<tr><td>Pro<td>$15/mo</table>",
        "<h3>Monthly pricing</h3><table><tr><th>Premium<th>Basic<tr><td>$30<td>$15</table>",
        "<h3>Pricing</h3><p>Solo: $15/month</p><p><b>Add-ons:</b></p><p>Backups: $9/month</p>",
        "<p>Price: Free</p><p>It is generous, and paid plans start at $15 per month.</p>",
        "<p>It has a free tier. The plans are Plus ($25 a month) and Lite ($15 a month).</p>",
    ],
)
def test_of_plans_the_cheapest_paid_one_counts(body):
    assert plain(whole_price(body)) == Price(15, "USD", "month")


def test_a_passing_sum_is_a_price_only_among_things_that_have_prices():
    hint, plain = "<p>At $69, it is easy to like.</p>", "<p>It is easy to like.</p>"
    assert field(sections(hint, hint, plain), "price")[0] == Price(69, "USD")
    assert field(sections(hint, plain, plain, plain, plain), "price")[0] is None
    named = "<p>Aster is easy to like, and costs $69.</p>"
    assert field(sections(named, plain, plain, plain, plain), "price")[0] == Price(69, "USD")


def test_the_sums_of_a_list_of_grants_are_no_prices():
    assert field(sections("<p>$500</p>", "<p>$900</p>"), "price", concept="scholarships") == [None, None]


@pytest.mark.parametrize(
    ("sign", "options", "currency"),
    [
        ("$", {"url": "https://example.com.au/best", "head": "<html lang=en-US>"}, "AUD"),
        ("$", {"head": "<html lang=en-CA>"}, "CAD"),
        ("$", {"head": "<meta property=og:locale content=en_NZ>"}, "NZD"),
        (
            "$",
            {"head": '<script type=application/ld+json>{"offers":{"priceCurrency":"SGD"}}</script>'},
            "SGD",
        ),
        ("$", {"url": "https://example.ca/best", "head": "<p>All prices are in US dollars.</p>"}, "USD"),
        ("$", {"url": "https://example.co/best"}, "USD"),
        ("$", {"url": "https://example.co.uk/best"}, "USD"),
        ("US$", {"url": "https://example.ca/best"}, "USD"),
        ("kr ", {"url": "https://example.no/best"}, "NOK"),
        ("kr ", {"head": "<html lang=sv>"}, "SEK"),
        ("kr ", {}, None),
    ],
)
def test_a_shared_sign_follows_the_page(sign, options, currency):
    body = f"<p>Price: {sign}20</p>"
    assert field(sections(body, body), "price", **options)[0] == Price(20, currency)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("$25 user per month", Price(25, "USD", "month", "user")),
        ("$25/user month", Price(25, "USD", "month", "user")),
        ("$9 a month per seat", Price(9, "USD", "month", "seat")),
        ("€32 per person", Price(32, "EUR", per="person")),
        ("Starting at just $9", Price(9, "USD", is_from=True)),
        ("$30+", Price(30, "USD", is_from=True)),
        ("between 5 and 8 euros a month", Price(5, "EUR", "month", is_from=True)),
        ("5 € to 8 € per month", Price(5, "EUR", "month", is_from=True)),
        ("₹8.5 - 12.3 Lakh", Price(850_000, "INR", is_from=True)),
        ("Rs 1.2Cr", Price(12_000_000, "INR")),
        ("₹9.5L", Price(950_000, "INR")),
        ("$500 – $1.2 million", Price(500, "USD", is_from=True)),
        ("Free; Extra: $8/mo; Max: $20/mo", Price(8, "USD", "month", has_free_plan=True)),
        ("$8/mo, with a free tier", Price(8, "USD", "month", has_free_plan=True)),
        ("$8/mo, and no free plan", Price(8, "USD", "month")),
        ("Free trial, then $8/mo", Price(8, "USD", "month")),
        ("4 interest-free payments of $25, or $100", Price(100, "USD")),
        ("From $42/mo with Affirm, or $499", Price(499, "USD")),
        ("12 x $10 or $110", Price(110, "USD")),
        ("Free | Visit the site", Price(0)),
        ("Free software; hosting costs $10-$50/month", Price(0)),
    ],
)
def test_a_price_s_terms(text, wanted):
    assert whole_price(f"<p>Price: {text}</p>") == wanted


@pytest.mark.parametrize(
    ("label", "value", "wanted"),
    [
        ("Street price (CAD)", "$60", Price(60, "CAD")),
        ("Price in AU$", "$60", Price(60, "AUD")),
        ("Price (EUR)", "$60", Price(60, "USD")),
        ("Price (₹ lakh)", "8.5", Price(850_000, "INR")),
        ("Starting price per user per month", "$6", Price(6, "USD", "month", "user", is_from=True)),
    ],
)
def test_a_label_gives_the_terms_of_its_price(label, value, wanted):
    assert whole_price(f"<table><tr><th>{label}<td>{value}</table>") == wanted


@pytest.mark.parametrize(
    ("prose", "amount"),
    [
        ("Its plans are Early ($9) and Late ($30). There is a payroll option that will cost you $39.", 9),
        ("The solo plan costs less than $10 per month. The team plan begins at $20 per month.", None),
        ("At $32.99 for sixty, it works out to $0.55 per serving.", 32.99),
        ("We like the $36 Aster a lot.", 36),
        ("Plans with hosting start at $16 a month.", 16),
        ("Logs start at $0.25 per GB.", 0.25),
        ("Its maintenance costs $720.", None),
    ],
)
def test_extras_and_dearer_plans_are_not_the_price(prose, amount):
    price = whole_price(f"<p>{prose}</p>")
    assert (price and price.amount) == amount


def test_a_device_s_subscription_is_not_its_price():
    body = "<p>Storage starts at $3.99 a month.</p>"
    assert whole_price(body, concept="cloud storage").amount == 3.99
    assert whole_price(body, concept="security cameras") is None


def test_tips_have_no_price():
    assert whole_price("<p>A good lock costs $20.</p>", concept="safety tips") is None


@pytest.mark.parametrize(
    ("prose", "amount"),
    [
        ("Birch gives you the same for $20 a month.", None),
        ("In contrast, Quillo’s export is only on its top plan, which costs $128 a month.", None),
        ("It is far cheaper than Birch ($30 a month).", None),
        ("Most competitors start at $40 a month.", None),
        ("Birch costs $20 a month, but this one costs $8 a month.", 8),
        ("Birch is dear, and Aster costs $8 a month.", 8),
        ("Unlike Birch, it costs $8 a month.", 8),
        ("As a rival to Quillo, it starts at $8 a month.", 8),
        ("It is cheaper than Tessel, which costs $30 a month.", None),
        ("It undercuts Tessel’s $30 a month.", None),
        ("By comparison, Tessel Mail charges $30 a month.", None),
        ("It is lighter than Tessel ($30 a month) and starts at $8 a month.", 8),
        ("It is cheaper than Tessel at just $8 a month.", 8),
        ("Unlike Tessel, it costs $8 a month.", 8),
    ],
)
def test_a_rival_s_price_is_not_the_item_s(prose, amount):
    page = sections(f"<p>{prose}</p>", "<p>It costs $20 a month.</p>")
    price = field(page, "price", concept="Quillo Alternatives")[0]
    assert (price and price.amount) == amount


@pytest.mark.parametrize(
    ("body", "concept", "amount"),
    [
        ("<p>The upkeep cost of the Aster Tourer 350 each year is around $788.</p>", "cars", None),
        ("<p>Aster is steep. Bunks cost $15 per night.</p>", "hikes", None),
        ("<p>Aster is a fine ruin. Nearby hotels start at $90 per night.</p>", "castles", None),
        ("<p>Aster is central. Bunks cost $15 per night.</p>", "hostels", 15),
        ("<p>Annual fee: $0 Welcome bonus: $500</p>", "cards", 0),
        ("<p>Aster costs $6; you earn points with it.</p>", "boxes", 6),
        ("<p>By Jo Marsh. (Vale Press, $26.) Two sisters wait in a country house.</p>", "books", 26),
    ],
)
def test_a_sum_is_the_price_only_if_it_pays_for_the_item(body, concept, amount):
    price = whole_price(body, concept=concept)
    assert (price and price.amount) == amount


def test_the_word_before_alternatives_is_no_rival_if_it_names_a_plan():
    assert whole_price("<p>Price: Free, or $8/mo</p>", concept="Free Alternatives").amount == 8


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("<p>Logs start at $0.25 per GB.</p>", Price(0.25, "USD", per="GB", is_from=True)),
        ("<p>Price per serving: $0.55</p>", Price(0.55, "USD", per="serving")),
        ("<p>Price per serving: $60 for thirty = $2/serving</p>", Price(60, "USD")),
        ("<p>It costs $2.90/£2.40 per month.</p>", Price(2.9, "USD", "month")),
        ("<p>It has a monthly price of $99.</p>", Price(99, "USD", "month")),
        ("<p>It has no monthly fee and costs $99.</p>", Price(99, "USD")),
        ("<p>You get it for a one-time payment of $49.</p>", Price(49, "USD")),
        ("<p>Price: 2.9% + $0.30 for cards</p>", None),
        ("<p>It takes about $900 for repairs.</p>", None),
        (
            "<h3>Costs</h3><ul><li>$9 a month for one site.<li>$19 a month for ten</ul>",
            Price(9, "USD", "month"),
        ),
        ("<p>A park by the river.</p><p>Free</p>", Price(0)),
        ("<p>Its plans are these.</p><p>Free</p><p>Enterprise</p>", None),
    ],
)
def test_a_price_keeps_its_unit_and_period(body, wanted):
    assert whole_price(body) == wanted


@pytest.mark.parametrize(
    ("concept", "amount"),
    [("paid courses", 20), ("grant management software", 20), ("highest paid actors", None)],
)
def test_one_word_of_a_concept_does_not_make_its_things_unsold(concept, amount):
    price = whole_price("<p>It costs $20.</p>", concept=concept)
    assert (price and price.amount) == amount


def plans(*rows):
    tags = ["td" if n else "th" for n in range(len(rows))]
    cells = ("".join(f"<{tag}>{text}</{tag}>" for text in row) for tag, row in zip(tags, rows, strict=True))
    return "<h3>Pricing</h3><table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


@pytest.mark.parametrize(
    ("table", "price"),
    [
        (
            plans(["Plan", "Users", "Monthly (per user)"], ["Solo", "One", "$12"], ["Team", "Ten", "$30"]),
            Price(12, "USD", "month", "user"),
        ),
        (
            plans(["Plans", "Solo", "Team"], ["Monthly fee", "$12", "$30"], ["Yearly fee", "$120", "$300"]),
            Price(12, "USD", "month"),
        ),
        (
            plans(["Plan", "Users", "Billed annually"], ["Solo", "One", "$12"], ["Team", "Ten", "$30"]),
            Price(12, "USD"),
        ),
    ],
)
def test_a_cell_in_a_table_of_plans_has_the_terms_of_its_headers(table, price):
    assert whole_price(table) == price


def test_a_label_gives_its_terms_in_brackets():
    assert whole_price("<p>Price (per user per month): $7</p>") == Price(7, "USD", "month", "user")


@pytest.mark.parametrize(
    ("prose", "concept", "price"),
    [
        ("It comes to $14 per seat per month for a small team.", "things", Price(14, "USD", "month", "seat")),
        ("Storage comes to $140 per month for a small team.", "things", Price(14, "USD")),
        ("Storage comes to $14 per month for a small team.", "cameras", Price(14, "USD")),
    ],
)
def test_a_tag_takes_the_period_that_prose_gives_the_same_sum(prose, concept, price):
    assert whole_price(f"<p>$14 at Acme</p><p>{prose}</p>", concept=concept) == price


def test_an_award_for_having_no_fee_heads_no_price():
    body = (
        "<p>Annual fee: $0</p><h3>Top card with no annual fee</h3>"
        "<p>The points of the first year make a $150 flight.</p>"
    )
    assert whole_price(body) == Price(0.0)


@pytest.mark.parametrize(
    "prose",
    [
        "Servicing the Aster at a garage in a large town will cost around $300, and tyres cost $90.",
        "The Aster costs around $700 annually to maintain.",
    ],
)
def test_the_cost_of_upkeep_is_no_price(prose):
    assert whole_price(f"<p>{prose}</p>") is None


@pytest.mark.parametrize("words", ["The starting price for Aster is", "Aster has a starting cost of"])
def test_a_starting_price_in_prose_is_a_from_price(words):
    assert whole_price(f"<p>{words} $40 a month.</p>") == Price(40, "USD", "month", is_from=True)


def test_a_summary_says_who_has_a_free_plan():
    answers = {"Aster": "Yes (3 boards)", "Birch": "No", "Cedar": "❌", "Dahlia": "14-day trial"}
    rows = "".join(
        f"<tr><td>{name}</td><td>$9/month</td><td>{text}</td></tr>" for name, text in answers.items()
    )
    table = f"<table><tr><th>Tool</th><th>Price</th><th>Free plan</th></tr>{rows}</table>"
    prices = field(table + sections(*["<p>It keeps notes.</p>"] * 4), "price")
    assert [price.has_free_plan for price in prices] == [True, False, False, False]


@pytest.mark.parametrize(("answer", "has_one"), [("Yes", True), ("No", False)])
def test_a_row_for_the_free_plan_may_deny_it(answer, has_one):
    table = plans(["Plan", "Price"], ["Solo", "$10/month"], ["Free tier", answer])
    assert whole_price(table).has_free_plan is has_one
