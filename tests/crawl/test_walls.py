import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import Response

from tests.crawl.walls import CLOUDFLARE, CONSENT, page
from tests.server import NAMES, Reply, Server, crawl, hub, list_page, redirect
from topkcrawler.crawl.downloads.walls import wall_at, wall_in

BANNER = (
    "<div><h2>We value your privacy</h2><p>Accept our cookies to continue.</p><button>Accept</button></div>"
)


def cause(body, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    wall = wall_in(Response("https://a.example/", status=status, body=body.encode(), headers=headers))
    return wall and wall.cause


@pytest.mark.parametrize(
    "body",
    [
        CLOUDFLARE,
        page("Attention Required! | Cloudflare", "<h1>Sorry, you have been blocked</h1><h2>Why?</h2>"),
        page("", "<script>window.gokuProps = {};</script><div id=challenge-container></div>"),
        page("example.com", "<p>Turn on JS</p><script src='https://ct.captcha-delivery.com/c.js'></script>"),
        page("10 Best Tents", '<div id="px-captcha"></div>'),
        '<iframe src="/_Incapsula_Resource?CWUDNSAI=9">Request unsuccessful.</iframe>',
        page("Pardon Our Interruption", "<p>Something about your browser made us think you were a bot.</p>"),
        page("Access Denied", "<h1>Access Denied</h1>You don't have permission to access this."),
        page("Making sure you&#39;re not a bot!", "<p>You must enable JavaScript to get past this.</p>"),
        page("Example", "<h1>example.com</h1><p>Please <b>verify</b> that you are human.</p>"),
    ],
)
def test_a_bot_check(body):
    assert [cause(body, status) for status in (200, 202, 403, 503)] == ["bot check"] * 4


def test_a_vendors_header_is_enough():
    assert cause("", 202, x_amzn_waf_action="challenge") == cause("", cf_mitigated="challenge") == "bot check"


@pytest.mark.parametrize(
    "body",
    [
        CONSENT,
        page("10 Best Tents", BANNER),
        page("News", '<p>To continue, agree.</p><input value="I agree">'),
    ],
)
def test_a_consent_wall(body):
    assert cause(body) == "consent wall"


@pytest.mark.parametrize(
    "body",
    [
        list_page(
            "5 Ways Past Just a Moment", ["Verify you are human", "Checking your browser", "px-captcha"]
        ),
        page(
            "Why sites show “Just a moment...”",
            "<h1>Bot checks</h1><p>It says “verify you are human”, and sends cf-mitigated.</p>"
            "<pre>&lt;script&gt;window._cf_chl_opt = {}&lt;/script&gt;</pre>",
        ),
        page("Just a moment", "<p>A poem about an afternoon.</p>"),
        page("Just a moment...", "<p>Cloudflare checks your browser for signs of a bot.</p>" * 80),
        page(
            "Shop",
            "<div id=app></div><script src='/cdn-cgi/challenge-platform/scripts/jsd/main.js'></script>",
        ),
        page("Contact", "<h1>Write to us</h1><form><div class=g-recaptcha></div></form>"),
        hub(("/a", "Verify you are human: a guide")),
        list_page(extra=BANNER),
        page("About", "<h1>About us</h1><p>We walk.</p>" + BANNER),
        page("Your privacy", "<h1>Your privacy</h1><p>We keep no logs.</p>"),
    ],
)
def test_a_page_that_only_talks_of_them_or_has_a_banner_is_none(body):
    assert cause(body) is None


def test_a_vendors_page_for_a_server_that_is_down_is_none():
    assert cause(page("Web server is down", '<div id="cf-error-details"></div>'), 521) is None


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://consent.example.com/collect", "consent wall"),
        ("https://example.com/cookie-wall?next=/best", "consent wall"),
        ("https://example.com/sorry/index?continue=/best", "bot check"),
        ("https://example.com/topics/consent", None),
        ("https://consent.example/best", None),
    ],
)
def test_a_redirect_to_a_wall(url, kind):
    assert getattr(wall_at(url, 302), "cause", None) == kind


def test_blocked_seeds_fail_the_crawl_spare_the_feed_and_are_tried_again(tmp_path):
    (tmp_path / "lists.jsonl").write_text('{"url": "last week"}\n')
    walls = {
        "/a": Reply(status=202, headers={"x-amzn-waf-action": "challenge"}),
        "/b": CLOUDFLARE,
        "/c": redirect("/consent?next=/c"),
    }
    with Server(dict(walls)) as server:
        seeds = ",".join(map(server.url, walls))
        first = crawl(tmp_path, seeds=seeds)
        job = {"JOBDIR": "job", "TOPK_REPORT": "report.jsonl"}
        (folder := tmp_path / "resumed").mkdir()
        before = crawl(folder, seeds=seeds, settings=job)
        server.routes |= {"/a": list_page(), "/c": hub()}
        after = crawl(folder, seeds=seeds, settings=job)
    assert (first.status, first.urls) == (1, ["last week"])
    assert "3 blocked: bot check (2), consent wall (1), on 127.0.0.1 (3)." in first.log
    assert "0 dropped by title" in first.log
    assert sorted(server.paths) == sorted([*walls] * 3), "none is retried within a run"
    assert {row["outcome"] for row in before.report.values()} == {"blocked"}
    assert [after.report[server.url(path)]["outcome"] for path in walls] == [
        "extracted",
        "blocked",
        "dropped_by_title",
    ]
    assert (after.status, after.names) == (0, [NAMES])


@given(
    st.lists(
        st.sampled_from([*"<>/\"'&", "<!--", "<script>", "<h1>", "<a>", "captcha"]) | st.text(max_size=5)
    )
)
def test_no_stray_markup_makes_an_article_a_wall_or_a_check_none(pieces):
    assert cause(list_page(extra="".join(pieces))) is None
    assert cause(CLOUDFLARE + "".join(pieces)) == "bot check"
