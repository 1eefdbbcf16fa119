"""The tables of HTML and XML laws, as their markup gives them."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring

TABLES = {"table", "tbl", "gpotable"}
ROWS = {"tr", "row"}
CELLS = {"td", "th", "entry", "cell", "ent"}
PARAGRAPHS = {"p", "para", "provision", "li", "div", "br"}
VOID = {"br", "col", "hr", "img", "link", "meta", "input"}


@dataclass
class Cell:
    paragraphs: list[str]
    column: int
    row_span: int = 1
    column_span: int = 1


@dataclass
class Table:
    rows: list[list[Cell]]
    header_rows: int

    def columns(self) -> int:
        return max(cell.column + cell.column_span for row in self.rows for cell in row)


class TreeBuilder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("html")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {key: value or "" for key, value in attrs})
        if tag not in VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open[1:]):
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "text").text = data


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def parse(path: Path) -> Element:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if ".xml" in path.suffixes:
        return fromstring(data)
    builder = TreeBuilder()
    builder.feed(data.decode())
    return builder.open[0]


def pieces(element: Element) -> Iterator[str]:
    edge = "\0" if name(element) in PARAGRAPHS else ""
    yield edge + (element.text or "")
    for child in element:
        yield from pieces(child)
        yield child.tail or ""
    yield edge


def paragraphs(element: Element) -> list[str]:
    return [" ".join(part.split()) for part in "".join(pieces(element)).split("\0") if part.strip()]


def spans(cell: Element, names: dict[str, int]) -> tuple[int, int]:
    """Give the rows and columns that a cell covers, in HTML, CALS, Formex or the Federal Register's markup."""
    attributes = {key.lower(): value for key, value in cell.attrib.items()}
    rows = int(attributes.get("rowspan") or 1) + int(attributes.get("morerows") or 0)
    columns = int(attributes.get("colspan") or 1)
    if attributes.get("namest") in names and attributes.get("nameend") in names:
        columns = names[attributes["nameend"]] - names[attributes["namest"]] + 1
    if digits := "".join(filter(str.isdigit, attributes.get("a", ""))):
        columns = int(digits) + 1
    return rows, columns


def boxed_header(table: Element) -> list[list[Cell]]:
    """Give the Federal Register's header, in which each heading states its level."""
    headings = [(int(e.get("H", "1")), paragraphs(e)) for e in table.iter() if name(e) == "ched"]
    depth = max((level for level, _ in headings), default=0)
    rows: list[list[Cell]] = [[] for _ in range(depth)]
    levels = [level for level, _ in headings] + [0]
    column = 0
    for i, (level, text) in enumerate(headings):
        end = next(j for j in range(i + 1, len(levels)) if levels[j] <= level)
        leaves = sum(levels[j + 1] <= levels[j] for j in range(i, end))
        is_leaf = end == i + 1
        rows[level - 1].append(Cell(text, column, depth - level + 1 if is_leaf else 1, leaves))
        column += is_leaf
    return rows


def read_table(table: Element) -> Table:
    names = {e.get("colname", ""): i for i, e in enumerate(e for e in table.iter() if name(e) == "colspec")}
    in_head = {row for head in table.iter() if name(head) == "thead" for row in head}
    rows = boxed_header(table)
    header_rows = len(rows)
    taken: set[tuple[int, int]] = set()
    for row in (e for e in table.iter() if name(e) in ROWS):
        cells, column = [], 0
        for element in (e for e in row if name(e) in CELLS):
            while (len(rows), column) in taken:
                column += 1
            cell = Cell(paragraphs(element), column, *spans(element, names))
            taken |= {(len(rows) + r, column + c) for r in range(cell.row_span) for c in range(cell.column_span)}
            cells.append(cell)
        if header_rows == len(rows) and (row in in_head or not rows):
            header_rows += 1
        rows.append(cells)
    return Table([row for row in rows if row], header_rows)


def is_data(element: Element) -> bool:
    """EUR-Lex lays out its lists and mastheads with tables that have no border and no class."""
    is_layout = element.get("border") == "0" and "class" not in element.attrib
    is_nested = any(name(e) in TABLES for child in element for e in child.iter())
    return name(element) in TABLES and not is_layout and not is_nested


def tables(path: Path) -> Iterator[Table]:
    """Give the tables that have three rows or more with text in two columns."""
    for table in map(read_table, filter(is_data, parse(path).iter())):
        if sum(sum(bool(cell.paragraphs) for cell in row) > 1 for row in table.rows) >= 3:
            yield table
