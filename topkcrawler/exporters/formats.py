"""Scrapy's item exporters for the four formats."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, BinaryIO, ClassVar, Self, cast

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter, MarshalItemExporter
from scrapy.settings import BaseSettings

from topkcrawler.exporters import replacing
from topkcrawler.exporters.csvfiles import CsvStyle
from topkcrawler.exporters.documents import Document, DocumentFormat
from topkcrawler.exporters.jsonlines import json_text, parse_lines
from topkcrawler.exporters.record_table import Record, is_narrow, item_rows
from topkcrawler.exporters.storage import LocalStorage, stop_on_failure
from topkcrawler.items import TopKList

logger = logging.getLogger(__name__)


class JsonLinesExporter(BaseItemExporter):
    """One record a line, always in UTF-8. An item that cannot be written is logged, counted and left out."""

    format: ClassVar[DocumentFormat | None] = None

    def __init__(self, crawler: Crawler, file: IO[bytes] | LocalStorage, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._options = options
        self._crawler = crawler
        self._file = file
        self._lines = file
        self._name = getattr(file, "name", "the feed")

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes] | LocalStorage, **options: Any) -> Self:
        return cls(crawler, file, **options)

    @classmethod
    def document(cls, settings: BaseSettings, options: Mapping[str, Any]) -> Document | None:
        """The whole file that the exporter makes with these options, if it makes one. Raises InputError."""
        if cls.format is None:
            return None
        style = CsvStyle.from_options(options.get("encoding"), options) if cls.format == "csv" else CsvStyle()
        fields, indent = options.get("fields_to_export"), options.get("indent")
        return Document(cls.format, fields, indent, is_narrow(settings), style)

    def export_item(self, item: Any) -> None:
        try:
            record = self._record(item)
            line = json_text(record) + b"\n"
        except Exception as error:
            self._crawler.stats.inc_value("topk/feed/bad_items")
            source = getattr(item, "url", None) or type(item).__name__
            logger.error("Left an item out of the feed (%s): %r", source, error)
            return
        if isinstance(self._lines, LocalStorage):
            self._lines.add(record, line)
        else:
            with stop_on_failure(self._crawler, self._name):
                self._lines.write(line)
                self._lines.flush()

    def _record(self, item: Any) -> Record:
        if self.fields_to_export is not None:
            return _plain(dict(self.get_serialized_fields(item)))
        return _plain(item)


class JsonExporter(JsonLinesExporter):
    """One array of records. It is written at the end, so that no reader meets half of it."""

    format: ClassVar[DocumentFormat] = "json"

    def start_exporting(self) -> None:
        # A local feed keeps its own lines, where they outlast a kill.
        if not isinstance(self._file, LocalStorage):
            self._lines = tempfile.TemporaryFile(dir=self._crawler.settings["FEED_TEMPDIR"])  # noqa: SIM115

    def finish_exporting(self) -> None:
        if not isinstance(self._file, LocalStorage):
            self.write_to(cast("BinaryIO", self._file))

    def write_to(self, file: BinaryIO) -> None:
        lines = cast("IO[bytes]", self._lines)

        def records() -> Iterator[Record]:
            lines.seek(0)
            return parse_lines(lines)

        with stop_on_failure(self._crawler, self._name), lines:
            if document := self.document(self._crawler.settings, self._options):
                _write(document, records, file)


class CsvExporter(JsonExporter):
    """One row an item, with a column for every attribute of the whole crawl."""

    format: ClassVar[DocumentFormat] = "csv"

    def _record(self, item: Any) -> Record:
        record = _plain(item)
        # A record that gives no rows must fail now, alone, and not with the whole table at the end.
        list(item_rows(record))
        return record


class XlsxExporter(CsvExporter):
    """The same table as a workbook."""

    format: ClassVar[DocumentFormat] = "xlsx"


class MixedCsvExporter(CsvItemExporter):
    """For a spider that is no list spider. It writes lists as a table, and other items as Scrapy does.

    One file cannot hold both, so where there are both, the lists go into a second file beside it.
    """

    def __init__(self, crawler: Crawler, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self._crawler, self._file, self._options = crawler, file, options
        self._lists: CsvExporter | None = None
        self._has_own_items = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: Any, **options: Any) -> Self:
        return cls(crawler, file, **options)

    def export_item(self, item: Any) -> None:
        if not isinstance(item, TopKList):
            self._has_own_items = True
            super().export_item(item)
            return
        if self._lists is None:
            self._lists = CsvExporter(self._crawler, self._file, **self._options)
            self._lists.start_exporting()
        self._lists.export_item(item)

    def finish_exporting(self) -> None:
        super().finish_exporting()
        if self._lists and not self._has_own_items:
            self._lists.finish_exporting()
        elif self._lists:
            name = getattr(self._file, "name", None)
            is_local = isinstance(name, str) and name.lower().endswith(".csv")
            path = Path(str(name) if is_local else "feed.csv").with_suffix(".lists.csv")
            logger.warning(
                "The CSV feed holds the spider's own items, so its lists are in %s. To choose that file "
                'yourself, give each feed its "item_classes".',
                path,
            )
            mode = "wb" if is_local and getattr(self._file, "mode", None) == "wb" else "ab"
            with stop_on_failure(self._crawler, path), path.open(mode) as file:
                self._lists.write_to(cast("BinaryIO", file))


class MarshalExporter(MarshalItemExporter):
    """Scrapy's, which cannot write the dataclasses within a record."""

    def export_item(self, item: Any) -> None:
        super().export_item(item.to_dict() if isinstance(item, TopKList) else item)


def _write(document: Document, records: Callable[[], Iterator[Record]], file: BinaryIO) -> None:
    """Write the document. Where Scrapy opened an existing file for appending, merge the two."""
    path = Path(str(getattr(file, "name", "")))
    is_own_format = document.format == "xlsx" or path.suffix.lower() == f".{document.format}"
    if getattr(file, "mode", None) == "ab" and is_own_format and path.is_file() and path.stat().st_size:
        file.close()  # Windows cannot replace an open file
        with replacing(path) as merged:
            document.write(merged, records, path)
    else:
        document.write(file, records, None)
        file.flush()


def _plain(item: Any) -> Record:
    return item.to_dict() if isinstance(item, TopKList) else ItemAdapter(item).asdict()
