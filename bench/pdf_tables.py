"""Print the tables of HTML and XML laws to PDF in several styles, read them, and score the cells against the markup.

It needs Chromium and LibreOffice Writer. A cell is right if the same letters and digits are read at its row and column,
counted from the start of its table over all pages. Rows and columns in which no text starts are not counted.
"""

import argparse
import html
import json
import re
import subprocess
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from table_markup import Cell, Table, tables

BINARY = Path(__file__).parent.parent / "bin" / "regstream"
# Longer tables are cut, so that a few correlation tables don't make the figure.
MOST_ROWS = 80
CAPTION = re.compile(r"^Exhibit (\d+) of this sample")
PROSE = (
    "Every person to whom this Part applies shall keep the records that are described in the following table for five "
    "years, and shall produce them to the Authority within thirty days after it asks for them in writing."
)
LINE = "1px solid #000"

Cells = dict[tuple[int, int], str]


@dataclass
class Style:
    font: str
    size: int
    cell: str  # CSS
    header: str = "font-weight: bold"
    align: str = "top"
    stripes: bool = False
    table: str = 'width="100%" cellspacing="0" cellpadding="4" style="border-collapse: collapse"'


STYLES = {
    "grid": Style("serif", 10, f"border: {LINE}; padding: 4px"),
    "spaced grid": Style("sans-serif", 9, f"border: {LINE}; padding: 2px", align="middle", table='border="1"'),
    "lines across": Style("sans-serif", 9, f"border-bottom: {LINE}; padding: 4px 6px"),
    "header line": Style("serif", 10, "padding: 3px 8px", header=f"font-weight: normal; border-bottom: {LINE}"),
    "stripes": Style("sans-serif", 9, "padding: 4px 6px", align="middle", stripes=True),
    "no lines": Style("serif", 11, "padding: 3px 6px"),
    "browser's default": Style("serif", 12, "", align="middle", table=""),
}


def cell_html(cell: Cell, style: Style, is_header: bool, is_striped: bool) -> str:
    text = "<br>".join(map(html.escape, cell.paragraphs))
    tag, css = ("th", f"{style.cell}; {style.header}") if is_header else ("td", style.cell)
    shade = ' bgcolor="#e4e4e4"' if is_striped else ""
    spans = f'rowspan="{cell.row_span}" colspan="{cell.column_span}"'
    return f'<{tag} {spans} valign="{style.align}" style="{css}"{shade}><span class="SIZE">{text}</span></{tag}>'


def table_html(table: Table, style: Style) -> str:
    rows = []
    for i, row in enumerate(table.rows):
        cells = (cell_html(cell, style, i < table.header_rows, style.stripes and i % 2 == 0) for cell in row)
        rows.append(f"<tr>{''.join(cells)}</tr>\n")
    head, body = "".join(rows[: table.header_rows]), "".join(rows[table.header_rows :])
    size = min(style.size, max(60 // table.columns(), 5))  # so that it fits the page
    whole = f"<table {style.table}><thead>{head}</thead><tbody>{body}</tbody></table>"
    whole = whole.replace(' style="', f' style="font-size: {size}pt; ')
    return whole.replace('class="SIZE"', f'style="font-size: {size}pt"')


def document_html(sample: list[Table], style: Style) -> str:
    body = "".join(
        f"<p>{PROSE}</p><p><b>Exhibit {i} of this sample</b></p>{table_html(table, style)}"
        for i, table in enumerate(sample)
    )
    css = (
        f"@page {{ size: A4; margin: 2cm }} body, p, td, th {{ font-family: {style.font}; font-size: {style.size}pt }}"
    )
    return f'<!DOCTYPE html><meta charset="utf-8"><style>{css} * {{ print-color-adjust: exact }}</style>{body}'


def print_pdf(program: str, page: Path) -> None:
    profile = page.parent.resolve() / f"{program}-profile"
    if program == "chromium":
        command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        command += ["--disable-component-update", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command += [f"--user-data-dir={profile}", "--no-pdf-header-footer"]
        command += [f"--print-to-pdf={page.with_suffix('.pdf')}", str(page)]
    else:
        command = ["soffice", "--headless", f"-env:UserInstallation={profile.as_uri()}", "--infilter=HTML (StarWriter)"]
        command += ["--convert-to", "pdf", "--outdir", str(page.parent), str(page)]
    subprocess.run(command, check=True, capture_output=True)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def packed(cells: Cells) -> Cells:
    """Number only the rows and columns in which some text starts. A cell with only signs, such as a dash, has text."""
    rows = {row: i for i, row in enumerate(sorted({row for row, _ in cells}))}
    columns = {column: i for i, column in enumerate(sorted({column for _, column in cells}))}
    return {(rows[row], columns[column]): letters(text) for (row, column), text in cells.items()}


def marked_up(table: Table) -> Cells:
    cells = {(i, cell.column): " ".join(cell.paragraphs) for i, row in enumerate(table.rows) for cell in row}
    return packed({place: text for place, text in cells.items() if text})


def tables_read(pages: list[dict[str, Any]]) -> dict[int, list[Cells]]:
    """Give the tables that were read after each caption."""
    found: dict[int, dict[int, Cells]] = defaultdict(lambda: defaultdict(dict))
    first_pages: dict[tuple[int, int], int] = {}
    exhibit = -1
    for page in pages:
        for block in page["blocks"]:
            text, cell = page["text"][block["start"] : block["end"]], block["cell"]
            if caption := CAPTION.match(text):
                exhibit = int(caption[1])
            if not cell:
                continue
            first_page = first_pages.setdefault((cell["table"], cell["row"]), page["page_number"])
            if not cell["header"] or first_page == page["page_number"]:
                cells, place = found[exhibit][cell["table"]], (cell["row"], cell["column"])
                cells[place] = cells.get(place, "") + text
    return {exhibit: list(map(packed, read.values())) for exhibit, read in found.items()}


def score(sample: list[Table], pages: list[dict[str, Any]]) -> Counter[int]:
    """Count the right cells of each table. If it was read as several, only the best counts."""
    read = tables_read(pages)
    right: Counter[int] = Counter()
    for i, table in enumerate(sample):
        want = marked_up(table).items()
        right[i] = max((len(want & got.items()) for got in read.get(i, [])), default=0)
    return right


def load(data: Path, split: str) -> list[Table]:
    """Take every other table, leaving out those that a second file repeats."""
    paths = [path for pattern in ("documents/*ml", "structured/*/*ml.gz") for path in sorted(data.glob(pattern))]
    distinct = {str(marked_up(table))[:400]: table for path in paths for table in tables(path)}
    chosen = list(distinct.values())[split == "test" :: 2]
    return [Table(table.rows[:MOST_ROWS], table.header_rows) for table in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with documents/ and structured/")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--work", type=Path, default=Path(".build/tables"), help="where the PDFs are kept")
    args = parser.parse_args()
    sample = load(args.data, args.split)
    cells = sum(len(marked_up(table)) for table in sample)
    args.work.mkdir(parents=True, exist_ok=True)
    shares = {}
    for program in ("chromium", "libreoffice"):
        for title, style in STYLES.items():
            page = args.work / f"{args.split}-{program}-{letters(title)}.html"
            markup = document_html(sample, style)
            if not page.with_suffix(".pdf").exists() or page.read_text() != markup:
                page.write_text(markup)
                print_pdf(program, page)
            extract = [str(BINARY), "extract", "--emit", "pages", str(page.with_suffix(".pdf"))]
            lines = subprocess.run(extract, check=True, capture_output=True).stdout.splitlines()
            shares[f"{program}, {title}"] = score(sample, list(map(json.loads, lines))).total() / cells
    shares["all"] = sum(shares.values()) / len(shares)
    figures = {"tables": len(sample), "cells": cells} | {key: round(share, 3) for key, share in shares.items()}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
