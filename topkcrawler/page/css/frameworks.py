"""The class names of CSS frameworks, which mean the same on every site, as declarations."""

_STYLES = {
    **dict.fromkeys(
        "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr "  # noqa: SIM905
        "element-invisible offscreen a-offscreen sortkey visible-xs visible-xs-block visible-xs-inline "
        "hidden-lg hidden-desktop hide-desktop hide-on-desktop mobile-only show-for-small-only "
        "elementor-hidden-desktop".split(),
        "display:none!important",
    ),
    **dict.fromkeys(
        ("bold", "font-bold", "font-semibold", "fw-bold", "font-weight-bold"), "font-weight:bold"
    ),
    **dict.fromkeys(
        ("line-through", "strikethrough", "strike", "text-decoration-line-through"),
        "text-decoration:line-through",
    ),
    **dict.fromkeys(("align-super", "superscript"), "vertical-align:super"),
    **dict.fromkeys(("flex", "d-flex"), "display:flex"),
    **dict.fromkeys(("inline-flex", "d-inline-flex"), "display:inline-flex"),
    **dict.fromkeys(("flex-col", "flex-column"), "flex-direction:column"),
    **dict.fromkeys(("block", "d-block"), "display:block"),
}
_BREAKPOINTS = ("sm", "md", "lg", "xl")
# Tailwind's "md:hidden" and Bootstrap's "d-md-none" hold from that width on, and the widest wins.
_DISPLAYS = {"hidden": "none", "none": "none", "block": "block", "flex": "flex", "grid": "grid"}
_OTHER_DISPLAYS = ("inline", "inline-block", "inline-flex", "table", "table-cell", "table-row", "contents")
_RESPONSIVE = {
    form.format(breakpoint, name): (width, f"display:{_DISPLAYS.get(name, 'revert')}")
    for width, breakpoint in enumerate(_BREAKPOINTS)
    for name in (*_DISPLAYS, *_OTHER_DISPLAYS)
    for form in ("{}:{}", "d-{}-{}")
}
_KNOWN = frozenset({*_STYLES, *_RESPONSIVE})


def style_of_classes(classes: str) -> str:
    if _KNOWN.isdisjoint(names := classes.split()):
        return ""
    responsive = sorted(_RESPONSIVE[name] for name in names if name in _RESPONSIVE)
    styles = [*(_STYLES[name] for name in names if name in _STYLES), *(style for _, style in responsive)]
    return "".join(f"{style};" for style in styles)
