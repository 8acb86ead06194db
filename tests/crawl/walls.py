"""Bot checks and consent walls, written after what their vendors serve."""


def page(title, body, head=""):
    return f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


CLOUDFLARE = page(
    "Just a moment...",
    "<noscript>Enable JavaScript and cookies to continue</noscript><script>window._cf_chl_opt = {};</script>",
    '<meta http-equiv="refresh" content="5">',
)
CONSENT = page(
    "Before you continue",
    "<h1>Before you continue to Example</h1><p>We and our partners use cookies.</p>"
    '<form action="/save"><button>Reject all</button><button><span>Accept all</span></button></form>',
)
