"""Labelled pages and the ontology that their labels come from."""

import gzip
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

DEFAULT_ONTOLOGY = Path(__file__).with_name("ontology.json")
MADE_UP = "made up"  # The document id of a page that is made for one epoch.


class InputError(Exception):
    """A fault in what the user gave us. The message names the place."""


@dataclass(frozen=True)
class Region:
    start: int
    end: int
    kind: str
    label: str
    continued: bool = False
    continues: bool = False


class Role(NamedTuple):
    start: int
    end: int
    role: str


@dataclass(frozen=True)
class Page:
    document_id: str
    page_number: int
    text: str
    regions: list[Region]
    roles: list[Role] | None  # None if they were not labelled.
    title: str = ""


class Label(NamedTuple):
    theme: str
    topic: str
    subtopic: str


def read_ontology(path: Path | None = None) -> list[Label]:
    """List every valid label. A common topic goes with each theme."""
    try:
        ontology = json.loads((path or DEFAULT_ONTOLOGY).read_bytes())
        labels = [
            Label(theme, name, subtopic)
            for name, topic in ontology["topics"].items()
            for subtopic in topic["subtopics"]
            for theme in (ontology["themes"] if topic["theme"] == "common" else [topic["theme"]])
        ]
        if bad := [name for label in labels for name in label if not name or "-" in name]:
            raise ValueError(f"the name {bad[0]!r} is empty or has a hyphen, which is what joins a label's levels")
        for name, topic in ontology["topics"].items():
            if isinstance(topic["subtopics"], str) or topic["theme"] not in ["common", *ontology.get("themes", [])]:
                raise ValueError(f"{name} needs a list of subtopics, and a theme that is common or in themes")
        if not labels:
            raise ValueError("it has no subtopics")
    except KeyError as error:
        raise InputError(f"{path}: not an ontology: {error} is missing") from error
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not an ontology: {error}") from error
    return labels


def read_pages(path: Path, labels: list[Label], theme: str | None = None, stale: Iterable[Label] = ()) -> list[Page]:
    """Read a .jsonl or .jsonl.gz file of labelled pages, or those of one theme.

    stale are the base bundle's labels. One that the ontology lacks is a prediction left in place, and counts as none.
    """
    known = {"": ""} | {"-".join(label): "" for label in stale} | {"-".join(label): "-".join(label) for label in labels}
    pages = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.startswith("["):
                        raise ValueError("this is not JSON Lines; `regstream align` converts Label Studio's export")
                    if not line.strip() or theme not in (None, (record := json.loads(line)).get("theme")):
                        continue
                    if record.get("unplaced"):  # It would teach that those provisions are none.
                        print(f"{path}:{number}: left out, since a region was not placed", file=sys.stderr)
                    else:
                        pages.append(_page(record, known))
                except KeyError as error:
                    raise InputError(f"{path}:{number}: the field {error} is missing") from error
                except (ValueError, TypeError, AttributeError) as error:
                    raise InputError(f"{path}:{number}: {error}") from error
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error
    if not any(page.regions for page in pages):
        raise InputError(f"{path}: no page has a region")
    return pages


def hold_out(pages: list[Page]) -> tuple[list[Page], list[Page]]:
    """Keep every fifth page for dev. Of very few, none can be spared."""
    if sum(bool(page.regions) for page in pages) < 10:
        print("with under 10 labelled pages, dev is the training pages, and its figures flatter", file=sys.stderr)
        return pages, pages
    ranked = sorted(pages, key=lambda page: not page.regions)
    return [page for i, page in enumerate(ranked) if i % 5 != 2], ranked[2::5]


def _page(record: dict[str, Any], known: dict[str, str]) -> Page:
    regions = [
        Region(
            r["start"],
            r["end"],
            r.get("kind") or "",
            r.get("label") or "",
            bool(r.get("continued")),
            bool(r.get("continues")),
        )
        for r in record["regions"]
    ]
    for region in regions:
        if not 0 <= region.start < region.end <= len(record["text"]):
            raise ValueError(f"the region {region.start}-{region.end} is outside the text")
        if region.label not in known:
            page = f"{record['document_id']} page {record['page_number']}"
            raise ValueError(f"the label {region.label!r} on {page} is not in the ontology (--ontology)")
    regions = [replace(region, label=known[region.label]) for region in regions]
    roles = [Role(r["start"], r["end"], r["role"]) for r in record.get("roles") or []]
    return Page(
        record["document_id"],
        record["page_number"],
        record["text"],
        regions,
        None if record.get("roles") is None else roles,
        record.get("title") or "",
    )
