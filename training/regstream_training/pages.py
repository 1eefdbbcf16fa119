"""Labelled pages and the ontology that their labels come from."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DEFAULT_ONTOLOGY = Path(__file__).with_name("ontology.json")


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
    roles: list[Role]


class Label(NamedTuple):
    theme: str
    topic: str
    subtopic: str


def read_ontology(path: Path) -> list[Label]:
    """List every valid label. A common topic goes with each theme."""
    try:
        ontology = json.loads(path.read_text(encoding="utf-8-sig"))
        return [
            Label(theme, name, subtopic)
            for name, topic in ontology["topics"].items()
            for subtopic in topic["subtopics"]
            for theme in (ontology["themes"] if topic["theme"] == "common" else [topic["theme"]])
        ]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{path}: not an ontology: {error!r}") from error


def read_pages(path: Path, labels: list[Label]) -> list[Page]:
    """Read a .jsonl or .jsonl.gz file of labelled pages."""
    known = {"-".join(label) for label in labels}
    pages = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        pages.append(_page(json.loads(line), known))
                except KeyError as error:
                    raise InputError(f"{path}:{number}: the field {error} is missing") from error
                except (ValueError, TypeError) as error:
                    raise InputError(f"{path}:{number}: {error}") from error
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error
    if not any(page.regions for page in pages):
        raise InputError(f"{path}: no page has a region")
    return pages


def _page(record: dict[str, Any], known: set[str]) -> Page:
    regions = [
        Region(r["start"], r["end"], r["kind"], r["label"], r.get("continued", False), r.get("continues", False))
        for r in record["regions"]
    ]
    for region in regions:
        if not 0 <= region.start < region.end <= len(record["text"]):
            raise ValueError(f"the region {region.start}-{region.end} is outside the text")
        if region.label not in known:
            raise ValueError(f"the label {region.label!r} is not in the ontology")
    roles = [Role(r["start"], r["end"], r["role"]) for r in record.get("roles", [])]
    return Page(record["document_id"], record["page_number"], record["text"], regions, roles)
