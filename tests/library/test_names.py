import pytest

from tests.library.made import made
from topkcrawler.errors import InputError
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.mentions import mentions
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
