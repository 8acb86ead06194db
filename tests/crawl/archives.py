"""Builds WARC files and the other archives for tests."""

import gzip
import io
import json
import plistlib
import quopri
import zipfile


def record(url, body, *, status="200 OK", kind="response", headers="Content-Type: text/html\r\n"):
    body = body.encode() if isinstance(body, str) else body
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2026-01-05T09:30:00Z\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def zipped(records):
    return [gzip.compress(one, mtime=0) for one in records]


def mhtml(url, html, css="h2 { color: red }"):
    """As Chromium saves it, with a frame after the page."""
    html = html.replace("</head>", '<link rel="stylesheet" href="cid:css-1@mhtml.blink" /></head>')
    parts = [("text/html", url, html), ("text/css", "cid:css-1@mhtml.blink", css)]
    parts.append(("text/html", f"{url}/frame", html))
    head = (
        f"From: <Saved by Blink>\r\nSnapshot-Content-Location: {url}\r\n"
        "Date: Mon, 5 Jan 2026 10:30:00 +0100\r\n"
        'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--B"\r\n'
    )
    body = "".join(
        f"\r\n----B\r\nContent-Type: {kind}\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        f"Content-Location: {location}\r\n\r\n{quopri.encodestring(text.encode()).decode()}"
        for kind, location, text in parts
    )
    return f"{head}{body}\r\n----B--\r\n".encode()


def har(*entries):
    """Each entry is an address, a status and the response's `content`."""
    rows = [
        {
            "startedDateTime": "2026-01-05T09:30:00.250Z",
            "request": {"method": "GET", "url": url, "headers": []},
            "response": {"status": status, "content": {"mimeType": "text/html", **content}},
        }
        for url, status, content in entries
    ]
    return json.dumps({"log": {"version": "1.2", "entries": rows}}, indent=1).encode()


def webarchive(url, html, encoding="windows-1252"):
    main = {
        "WebResourceURL": url,
        "WebResourceData": html.encode(encoding),
        "WebResourceMIMEType": "text/html",
        "WebResourceTextEncodingName": encoding,
    }
    return plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
