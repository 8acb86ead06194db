import pytest

from tests.library.made import made
from topkcrawler.errors import InputError
from topkcrawler.library.aliases import Aliases, aliases_of, remove_alias, store_alias
from topkcrawler.library.find_mentions import mentions
from topkcrawler.library.names.near_misses import near_misses
from topkcrawler.library.names.publishers import lists_itself
from topkcrawler.library.names.things import Things

SAME = [
    ("CRMs", "HubSpot", "HubSpot CRM"),
    ("HubSpot Alternatives", "Pipedrive", "Pipedrive CRM"),
    ("Website Builders", "WordPress", "Wordpress"),
    ("Website Builders for Artists", "Wix", "Wix Website Builder"),
    ("Accounting Software", "Wave", "Wave Accounting"),
    ("Tax Software", "TurboTax", "Turbo Tax®"),
    ("Tools", "Monday", "monday.com"),
    ("Companies", "Nestlé", "Nestle, Inc."),
    ("Services", "Disney+", "Disney Plus"),
    ("Services", "H&R Block", "H and R Block"),
    ("Clouds", "Amazon Web Services", "Amazon Web Services (AWS)"),
    ("Clouds", "AWS", "Amazon Web Services (AWS)"),
    ("Tools", "Brevo", "Brevo (formerly Sendinblue)"),
    ("Phones", "iPhone 16", "Apple iPhone 16"),
    ("Films", "Godfather", "The Godfather"),
    ("CRMs", "Salesforce", "Salesforce Sales Cloud"),
    ("Tools", "Sendinblue", "Brevo (formerly Sendinblue)"),
    ("Tools", "Brevo", "Sendinblue (now Brevo)"),
    ("Tools", "Kit (ConvertKit)", "ConvertKit"),
    ("Tools", "Teams", "Microsoft Teams"),
    ("CRMs", "Bigin by Zoho CRM", "Zoho Bigin"),
    ("CRMs", "monday.com", "Monday Sales CRM"),
    ("Moving Companies", "Marsh Moving", "Marsh Moving & Storage"),
    ("Headphones", "Aster Quiet 45", "Aster Quiet 45 (AQ45)"),
    ("Headphones", "Aster WH-10X", "Aster WH-10X Wireless Headphones"),
    ("Earbuds", "Aster Buds 2", "Aster Buds (2nd Gen)"),
    ("Sewing Machines", "Aster X27", "Aster Sewing Machine X27"),
    ("Kettles", "Aster Swift Boil", "Aster Swift Boil ASB880"),
    ("Cars", "Aster Volt 5", "2026 Aster Volt 5"),
    ("London Hotels", "The Marsh", "Marsh London"),
    ("Novels", "Salt", "Salt by Jo Marsh"),
    ("Tax Software", "Aster", "Aster 2025"),
    ("Laptops", "Aster Go 14", "Aster Go 14 2024 Edition"),
    ("IDEs", "Aster", "Aster Community Edition"),
    ("Password Managers", "Aster", "Aster for Mac"),
    ("Laptops", "Surface Pro", "Microsoft Surface Pro"),
    ("Universities", "MIT", "Marsh Institute of Technology (MIT)"),
    ("Universities", "Marsh Institute of Technology", "MIT (Marsh Institute of Technology)"),
]
DIFFERENT = [
    ("Phones", "iPhone 16", "iPhone 16 Pro"),
    ("Pro Phones", "iPhone 16", "iPhone 16 Pro"),
    ("iPhones", "iPhone 16", "iPhone 16e"),
    ("Phones", "Galaxy S24", "Galaxy S24+"),
    ("Laptops", "Nitro 16 (2023)", "Nitro 16 (2024)"),
    ("Earbuds", "Nothing Ear", "Nothing Ear (Open)"),
    ("Trail Shoes", "Nike Pegasus", "Nike Pegasus Trail"),
    ("Languages", "C", "C++"),
    ("Languages", "C", "C#"),
    ("Models", "Aster 1.5", "Aster 15"),
    ("Films", "Alien", "Aliens"),
    ("Software", "Zoho CRM", "Zoho Books"),
    ("Software", "HubSpot CRM", "HubSpot CMS"),
    ("Builders", "WordPress.com", "WordPress.org"),
    ("Streaming Services", "Apple Music", "Amazon Music"),
    ("States", "Virginia", "West Virginia"),
    ("Films", "Alien", "Alien Resurrection"),
    ("Software", "Sage", "Sage 50"),
    ("Software", "ChatGPT", "ChatGPT Plus"),
    ("Analytics Tools", "Simple Analytics", "Koko Analytics"),
    ("Cities", "Portland (Oregon)", "Portland (Maine)"),
    ("Films", "Dune (Jo Marsh)", "Arrival (Jo Marsh)"),
    ("Phones", "Galaxy S25", "Galaxy S25 Edge"),
    ("Kettles", "Aster Swift Boil ASB880", "Aster Swift Boil ASB990"),
    ("Analytics Tools", "Aster Analytics", "Aster Sites"),
    ("Watches and Rings", "Aster Nova Watch", "Aster Nova Ring"),
    ("Films", "Salt Runner", "Salt Runner 2019"),
    ("Tablets", "Aster Slate", "Aster Slate Signature Edition"),
    ("Recipes", "Fried Rice", "Kimchi Fried Rice"),
    ("Emoji", "🔥", "🎉"),
]


def lists_of(concept, *names):
    records = [made(f"{place}.example", "x", concept=concept) for place in range(len(names))]
    for record, name in zip(records, names, strict=True):
        record.items[0].name = name
    return records


def aliases(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "aliases.csv"
    path.write_bytes(text.encode(encoding))
    return Aliases.read(path)


@pytest.mark.parametrize(("concept", "one", "other"), SAME + DIFFERENT)
def test_merge_and_mentions_agree_on_what_is_one_thing(library, concept, one, other):
    same = (concept, one, other) in SAME
    records = lists_of(concept, one, other)
    things = Things(records, Aliases())
    assert (things.named(one) is things.named(other)) == same
    library.add(records)
    for name in (one, other):
        found = {place.name for place in mentions(library, name, Aliases())}
        assert found == ({one, other} if same else {name})


def test_names_that_one_list_holds_are_two_things(library):
    records = [made("a.example", "The Batman, Batman", concept="Films")]
    things = Things(records, Aliases())
    assert things.named("The Batman") is not things.named("Batman")
    library.add(records)
    assert [place.rank for place in mentions(library, "batman", Aliases())] == [2]


def test_a_short_name_does_not_bridge_two_things():
    things = Things(lists_of("Software", "HubSpot CMS", "HubSpot", "HubSpot CRM", "HubSpot CRM"), Aliases())
    assert things.named("HubSpot") is things.named("HubSpot CRM") is not things.named("HubSpot CMS")
    things = Things(lists_of("Builders", "WordPress", "WordPress.com", "WordPress.org"), Aliases())
    assert things.named("WordPress.com") is not things.named("WordPress.org")


def joined(records):
    things = Things(records, Aliases())
    return {tuple(sorted(things.named(item.name).names)) for record in records for item in record.items}


def test_a_brand_stands_for_its_commonest_product():
    names = ("Aster", "Aster Online", "Aster Online", "Aster Desktop")
    assert joined(lists_of("Software", *names)) == {("Aster", "Aster Online"), ("Aster Desktop",)}
    assert len(joined(lists_of("Software", "Aster", "Aster Online", "Aster Desktop"))) == 3
    names = ("Zoho", "Zoho CRM", "Zoho CRM", "Zoho Desk")
    assert joined(lists_of("CRMs", *names)) == {("Zoho", "Zoho CRM"), ("Zoho Desk",)}


def test_a_renamed_thing_goes_by_its_new_name():
    things = Things(lists_of("Tools", "Mio", "Larkspur", "Larkspur (formerly Mio)"), Aliases())
    assert (things.named("Mio").name, len(things.named("Mio").names)) == ("Larkspur", 3)


def test_a_former_name_that_is_an_attribute_joins_the_two():
    records = lists_of("Tools", "Mio", "Larkspur")
    records[1].items[0].attributes["formerly"] = "Mio"
    assert Things(records, Aliases()).named("Mio").name == "Larkspur"


def linking(concept, *pairs):
    records = lists_of(concept, *(name for name, _ in pairs))
    for record, (_, url) in zip(records, pairs, strict=True):
        record.items[0].url, record.items[0].destination = f"{record.url}/go/out", url
    return records


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("Brevo", "https://www.brevo.com/en/"), ("Sendinblue", "http://brevo.com/pricing"), True),
        (("Aster Kettle", "https://shop.com/dp/1"), ("Swift Boil", "https://shop.com/dp/1#top"), True),
        (("Aster Kettle", "https://shop.com/s?k=1"), ("Swift Boil", "https://shop.com/s?k=2"), False),
        (("Aster Kettle", "https://shop.com/"), ("Swift Boil", "https://shop.com/"), False),
        (("Zoho Desk", "https://zoho.com/"), ("Zoho Books", "https://zoho.com/"), False),
        (("Aster 15", "https://aster.com/phone"), ("Aster 16", "https://aster.com/phone"), False),
        (("Wave", "https://wave.com/"), ("Wave Video", "https://wavevideo.com/"), False),
    ],
)
def test_links_join_names_and_part_them(library, one, other, same):
    records = linking("Tools", one, other)
    assert len(joined(records)) == (1 if same else 2)
    library.add(records)
    assert len(mentions(library, one[0], Aliases())) == (2 if same else 1)


def test_a_page_to_which_one_list_sends_two_things_joins_nothing():
    records = linking("Tools", ("Aster", "https://deals.com/all"), ("Birch", "https://deals.com/all"))
    both = made("z.example", "Cedar, Dune")
    for item in both.items:
        item.url = "https://deals.com/all"
    assert len(joined([*records, both])) == 4


def test_near_misses_are_longer_or_misspelled_names_that_no_list_tells_apart():
    names = (
        "Pipedrive",
        "Pipedirve",
        "Alien",
        "Alien Resurrection",
        "Iceland",
        "Ireland",
        "Go 14",
        "Go 14 Pro",
    )
    records = [*lists_of("Things", *names), made("z.example", "Dune, Dune Messiah", concept="Things")]
    things = Things(records, Aliases())
    ranked = [things.named(item.name) for record in records for item in record.items]
    assert [(one.name, other.name) for one, other in near_misses(ranked, things)] == [names[:2], names[2:4]]


def test_among_vendors_a_rare_word_in_common_makes_a_near_miss():
    names = ("Project Jovia", "Jovia Notebook", "Zoho Desk", "Zoho Books", "Zoho Mail")
    things = Things(lists_of("Tools", *names), Aliases())
    pairs = near_misses(list(map(things.named, names)), things)
    assert [(one.name, other.name) for one, other in pairs] == [names[:2]]


def test_a_brands_longer_names_are_mentions_that_are_marked(library):
    library.add([made("a.example", "Zoho CRM"), made("b.example", "Zoho Books, Zohoo", concept="Ledgers")])
    found = mentions(library, "zoho", Aliases(), longer_names=True)
    assert [(place.name, place.longer_name) for place in found] == [("Zoho CRM", False), ("Zoho Books", True)]


def test_stored_aliases_chain_give_way_to_the_file_and_can_be_undone(library, tmp_path):
    (tmp_path / "aliases.csv").write_text("Dune\n")
    for name, alias in (("Birch", "Cedar"), ("Aster", "Birch"), ("Aster", "Dune")):
        store_alias(library, name, alias)
    assert aliases_of(library, tmp_path / "aliases.csv").keys_with("cedar") == {"aster", "birch", "cedar"}
    remove_alias(library, "Cedar")
    assert aliases_of(library, None).keys_by_name == {"Aster": {"aster", "birch", "dune"}}


def test_a_thing_is_named_by_its_shortest_and_commonest_spelling():
    thing = Things(lists_of("CRMs", "HubSpot CRM", "hubspot", "HubSpot", "Hubspot"), Aliases()).named(
        "hubspot"
    )
    assert (thing.name, thing.aliases) == ("HubSpot", ["HubSpot CRM", "Hubspot", "hubspot"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Salesforce, Sales Cloud, SFDC\n", "utf-8"),
        ("name,alias\r\nSalesforce,Sales Cloud\r\nsalesforce,SFDC\r\n", "utf-8-sig"),
        ('sep=;\n# ours, and theirs\n"Salesforce";Sales Cloud;SFDC;;\n;;\n', "cp1252"),
        ("Our fixes\nAliases,Checked,Name\nSales Cloud; SFDC,yes,Salesforce\n", "utf-8"),
        ("Salesforce\tSales Cloud\tSFDC", "utf-16"),
    ],
)
def test_the_user_joins_names(library, tmp_path, text, encoding):
    corrections = aliases(tmp_path, text, encoding)
    names = ["Sales Cloud", "SFDC", "Salesforce CRM"]
    records = lists_of("CRMs", *names, "Pipedrive")
    thing = Things(records, corrections).named("SFDC")
    assert (thing.name, thing.aliases) == ("Salesforce", sorted(names))
    library.add(records)
    for name in ("Salesforce", *names):
        assert {place.name for place in mentions(library, name, corrections)} == set(names)


@pytest.mark.parametrize("text", ["Zoho CRM\n", "Zoho\n", "Zoho, Zoho One\nZoho CRM, Bigin\n"])
def test_the_user_parts_names(library, tmp_path, text):
    corrections = aliases(tmp_path, text)
    records = lists_of("CRMs", "Zoho", "Zoho CRM")
    things = Things(records, corrections)
    assert things.named("Zoho") is not things.named("Zoho CRM")
    library.add(records)
    for name in ("Zoho", "Zoho CRM"):
        assert [place.name for place in mentions(library, name, corrections)] == [name]


def test_a_spelling_of_two_things_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 3: 'bigin' already stands for 'Zoho' on line 1"):
        aliases(tmp_path, "Zoho, Bigin\n\nPipedrive, bigin\n")


@pytest.mark.parametrize(
    ("site", "name", "expected"),
    [
        ("klaviyo.com", "Klaviyo", True),
        ("zoho.com", "Zoho CRM", True),
        ("monday.com", "Monday.com", True),
        ("getharvest.com", "Harvest", True),
        ("educate-me.co.uk", "EducateMe", True),
        ("salesforce.com", "Salesforce Sales Cloud", True),
        ("aster.com", "The Aster Blog", True),
        ("salesforceben.com", "Salesforce", False),
        ("leader.net", "LeaderBoard", False),
        ("crm.org", "CRM Creatio", False),
        ("zapier.com", "HubSpot with Zapier", False),
        (None, "Klaviyo", False),
    ],
)
def test_a_publisher_that_lists_itself(site, name, expected):
    record = made(site, name)
    assert lists_itself(record, record.items[0]) == expected
