import gzip

import pytest

from topkcrawler.errors import InputError, LimitError, UnreadablePageError
from topkcrawler.page.decoding import MAX_PAGE_BYTES, as_utf8
from topkcrawler.textfiles import read_lines

JAPANESE = "東京タワーと富士山は日本でいちばん人気のある観光地です。さくらの季節がおすすめです。"
CHINESE = "北京的故宫和长城是中国最受欢迎的旅游景点，每年都有很多人来这里参观。"
KOREAN = "서울에서 가장 인기 있는 관광지는 경복궁과 남산타워입니다. 봄에 방문하는 것이 좋습니다."
RUSSIAN = "Красная площадь и Эрмитаж остаются самыми популярными местами для туристов в России."
WESTERN = "Café “Œuvre” in Zürich – 5 € à la carte"


def page(text, label=None):
    return (f"<meta charset='{label}'>" if label else "") + f"<title>Ten places</title><p>{text}</p>"


@pytest.mark.parametrize(
    ("text", "encoding", "meta", "header"),
    [
        (WESTERN, "utf-8-sig", "koi8-r", "koi8-r"),
        (WESTERN, "utf-16", "utf-8", None),
        (WESTERN, "utf-16-be", None, None),
        (WESTERN, "utf-32", None, None),
        (WESTERN, "utf-8", "windows-1252", None),
        (WESTERN, "cp1252", "iso-8859-1", None),
        (WESTERN, "cp1252", "utf-8", None),
        (WESTERN, "cp1252", "utf-16", None),
        (WESTERN, "cp1252", None, None),
        (WESTERN, "cp1252", "zlib", "base64"),
        (WESTERN, "cp1252", "cp037", "idna"),
        ("São João, Conceição", "cp1252", None, None),
        ("“…” — ½ «é»", "cp1252", None, None),
        ("Łódź, Plzeň", "cp1250", "windows-1250", None),
        ("Şişli, Iğdır", "cp1254", "iso-8859-9", None),
        ("เชียงใหม่", "cp874", "windows-874", None),
        (JAPANESE + "①", "cp932", "Shift_JIS", None),
        (JAPANESE, "cp932", "x-sjis", None),
        (JAPANESE, "euc-jp", None, "EUC-JP"),
        (JAPANESE, "iso-2022-jp", "iso-2022-jp", None),
        (CHINESE + "镕", "gbk", "gb2312", None),
        (KOREAN, "cp949", "ks_c_5601-1987", None),
        (RUSSIAN, "koi8-r", "windows-1251", "koi8-r"),
        (RUSSIAN, "cp1251", "windows-1251", "utf-8"),
        (RUSSIAN, "cp1251", "windows-1251", "unknown"),
        (RUSSIAN, "cp1251", None, None),
        (RUSSIAN, "koi8-r", None, None),
        (JAPANESE, "cp932", None, None),
        (CHINESE, "gbk", "utf-8", None),
        (KOREAN, "cp949", None, None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bytes_are_read_as_they_were_written(text, encoding, meta, header):
    html = page(text, meta)
    assert as_utf8(html.encode(encoding), header and f"text/html; charset={header}").decode() == html


def test_a_declaration_in_a_comment_does_not_count():
    html = "<!-- <meta charset=koi8-r> -->" + page(RUSSIAN, "windows-1251")
    assert as_utf8(html.encode("cp1251")).decode() == html


@pytest.mark.parametrize(
    ("head", "counts"),
    [
        ('<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', True),
        ("<META CONTENT='text/html;charset=\"koi8-r\"' HTTP-EQUIV=content-type />", True),
        ('<meta/charset = " koi8-r " charset=big5>', True),
        ('<?xml version="1.0" encoding="koi8-r"?>', True),
        ("<!--><meta charset=koi8-r>", True),
        ('<meta content="text/html; charset=koi8-r">', False),
        ('<meta name="description" content="Why charset=koi8-r is over">', False),
        ('<meta http-equiv="refresh" content="9; url=/?charset=koi8-r">', False),
        ('<meta data-charset="koi8-r">', False),
        ('<meta charset="koi8-r><link rel="icon">', False),
        ('<meta charset="koi8-r, utf-8">', False),
        ('<a title="<meta charset=koi8-r>">', False),
        ("<metadata charset=koi8-r>", False),
    ],
)
def test_a_declaration_counts_where_the_standards_prescan_takes_it(head, counts):
    body = (head + page(WESTERN)).encode("cp1252")
    assert as_utf8(body).decode() == body.decode("koi8-r" if counts else "cp1252")


@pytest.mark.parametrize(
    ("label", "encoding", "pair", "shown", "text"),
    [
        ("euc-jp", "euc-jp", b"\xad\xa1", "①", JAPANESE),
        (None, "euc-jp", b"\xad\xa1", "①", JAPANESE),
        ("euc-jp", "euc-jp", b"\xfc\xe2", "髙", JAPANESE),
        ("euc-jp", "euc-jp", b"\xa9\xa1", "\ufffd", JAPANESE),
        ("iso-2022-jp", "iso-2022-jp", b"\x1b$B\x2d\x21\x1b(B", "①", JAPANESE),
        ("big5", "big5", b"\xa3\xe1", "€", "臺北的夜市"),
        ("euc-kr", "cp949", b"\xc9\xa1", "\ufffd", KOREAN),
        ("gbk", "gbk", b"\x80", "€", CHINESE),
    ],
    ids=range(8),
)
def test_a_vendors_character_does_not_garble_what_follows(label, encoding, pair, shown, text):
    html = page(f"@{text}", label)
    assert as_utf8(html.encode(encoding).replace(b"<p>@", b"<p>" + pair)).decode() == html.replace("@", shown)


def test_a_stray_byte_does_not_spoil_utf8():
    html = page(RUSSIAN, "iso-8859-1")
    assert as_utf8(html.encode() + b"\xa9").decode() == f"{html}©"


def test_nuls_are_dropped():
    assert as_utf8(b"<p>Wether\0 Law</p>" + b"\0" * 900) == b"<p>Wether Law</p>"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (b"%PDF-1.7 <p>", "binary"),
        (bytes(range(256)) * 4, "binary"),
    ],
    ids=range(4),
)
def test_what_is_no_page_is_refused(body, cause):
    with pytest.raises(UnreadablePageError, match=cause):
        as_utf8(body)


def test_the_size_limit_is_exact():
    assert len(as_utf8(b"a" * MAX_PAGE_BYTES)) == MAX_PAGE_BYTES
    with pytest.raises(LimitError, match="16 MB"):
        as_utf8(b"a" * (MAX_PAGE_BYTES + 1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_text_file_is_read_however_it_was_saved(tmp_path, encoding, end, pack):
    (path := tmp_path / "lines").write_bytes(pack(f"first line{end}{WESTERN}{end}".encode(encoding)))
    assert list(read_lines(path)) == ["first line", WESTERN]


def test_an_unreadable_text_file_is_named(tmp_path):
    (cut := tmp_path / "cut.gz").write_bytes(gzip.compress(b"line\n" * 99)[:-9])
    for path in (cut, tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match=path.name):
            list(read_lines(path))
