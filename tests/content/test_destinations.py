import pytest

from tests.content.marked import URL, read, sections
from topkcrawler.content.links.destinations import unwrap_affiliate_url

SHOP = "https://shop.example/kettle?size=2"
QUOTED = "https%3A%2F%2Fshop.example%2Fkettle%3Fsize%3D2"


@pytest.mark.parametrize(
    ("url", "is_affiliate", "destination"),
    [
        (SHOP, False, SHOP),
        (f"{SHOP}&utm_source=blog&ref=blog#top", False, SHOP),
        (f"{SHOP}&aff_id=7", True, SHOP),
        (f"{SHOP}&utm_medium=affiliate", True, SHOP),
        (
            "https://www.amazon.co.uk/dp/B01/ref=as_li?tag=blog-21&th=1",
            True,
            "https://www.amazon.co.uk/dp/B01?th=1",
        ),
        ("https://blog.example/?tag=kettles", False, "https://blog.example/?tag=kettles"),
        (f"https://go.skimresources.com/?id=1&url={QUOTED}", True, SHOP),
        (f"https://goto.shop.example/c/1234/5678/901?u={QUOTED}", True, SHOP),
        (f"https://www.anrdoezrs.net/links/1/type/dlg/{SHOP}", True, SHOP),
        (f"https://prf.hn/click/camref:1/destination:{QUOTED}", True, SHOP),
        ("https://shareasale.com/r.cfm?u=16&urllink=shop.example%2Fkettle%3Fsize%3D2", True, SHOP),
        (
            f"https://out.example/?url=https%3A%2F%2Fawin1.com%2F%3Fued%3D{QUOTED.replace('%', '%25')}",
            True,
            SHOP,
        ),
        (f"https://out.example/?url={QUOTED}", False, SHOP),
        ("https://cna.st/affiliate-link/abc", True, None),
        ("https://s.click.aliexpress.com/e/_abc", True, None),
        ("https://jf79.net/c/?si=1&li=2&wi=3", True, None),
        ("https://unlisted.example/c/?si=1&li=2&wi=3", True, None),
        ("https://bookshop.org/a/123/9780000000002", True, "https://bookshop.org/book/9780000000002"),
        (f"https://web.archive.org/web/20250314093000/{SHOP}", False, SHOP),
        ("https://web.archive.org/web/20250314093000/https://example.com/go/aster", True, None),
        ("https://amzn.to/3abc", True, None),
        ("https://example.com/go/aster", True, None),
        ("https://other.example/go/tour", False, "https://other.example/go/tour"),
        ("https://bit.ly/3abc", False, None),
        ("https://awin1.com/?ued=javascript:alert(1)", True, None),
        ("https://awin1.com/?ued=https://a:b@shop.example/", True, "https://shop.example/"),
    ],
)
def test_an_address_tells_where_it_leads(url, is_affiliate, destination):
    assert unwrap_affiliate_url(url, URL) == (is_affiliate, destination)


def test_an_item_has_what_its_link_tells():
    links = (f"<a href='{SHOP}' rel='nofollow sponsored'>Buy now</a>", "<a href=/b>Buy now</a>", "")
    assert [(item.affiliate, item.destination) for item in read(sections(*links))] == [
        (True, SHOP),
        (False, "https://example.com/b"),
        (None, None),
    ]


@pytest.mark.parametrize(
    ("url", "is_affiliate", "destination"),
    [
        (
            "https://www.amazon.de/Aster-Swift/dp/B012345678/ref=sr_1_2?keywords=kettle&hvadid=7&tag=blog-21",
            True,
            "https://www.amazon.de/Aster-Swift/dp/B012345678",
        ),
        (
            "https://www.amazon.com/s/ref=nb?keywords=kettle&qid=17",
            False,
            "https://www.amazon.com/s?keywords=kettle",
        ),
        (
            "https://apps.apple.com/app/aster/id1?mt=8&at=10abc",
            True,
            "https://apps.apple.com/app/aster/id1?mt=8",
        ),
        ("https://billing.shop.example/aff.php?aff=7", True, None),
        ("https://aster.app.goo.gl/Ab1", False, None),
        ("https://go.skimresources.com/?url=https://www.shop./s?k=kettle", True, None),
    ],
)
def test_a_destination_is_a_page_without_tracking_or_none(url, is_affiliate, destination):
    assert unwrap_affiliate_url(url, URL) == (is_affiliate, destination)
