"""A page's segments, as regstream cuts and embeds them, and what each should be called."""

import base64
import hashlib
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ..pages import InputError, Page, Region
from ..spec import Spec

TAGS = ["O", "B", "I", "E", "S"]
UNKNOWN = -100  # The target that the loss ignores.

Heads = dict[str, list[str]]


class Segmented(NamedTuple):
    page: Page
    spans: list[tuple[int, int]]
    vectors: torch.Tensor


def segment(
    pages: list[Page], path: Path, regstream: Path, identifier: str, encoder: Path, work: Path
) -> list[Segmented]:
    """path is the pages' file. Embedding is the slow part, so its result is kept in work."""
    sources = [path, *sorted(file for file in encoder.rglob("*") if file.is_file())]
    kept = work / f"{identifier}-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}.jsonl"
    if not kept.exists():
        work.mkdir(parents=True, exist_ok=True)
        try:
            with kept.with_suffix(".part").open("wb") as out:
                command = [regstream, "segments", f"--for={identifier}", f"--encoder={encoder}", "--", path]
                subprocess.run(list(map(str, command)), stdout=out, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise InputError(f"regstream segments failed: {error}") from error
        kept.with_suffix(".part").replace(kept)
    by_key, found = {(page.document_id, page.page_number): page for page in pages}, []
    with kept.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if (page := by_key.get((record["document_id"], record["page_number"]))) and (own := record["segments"]):
                vectors = np.stack([np.frombuffer(base64.b64decode(s["vector"]), "<f4") for s in own])
                found.append(Segmented(page, [(s["start"], s["end"]) for s in own], torch.from_numpy(vectors)))
    return found


def likeness(one: Segmented) -> list[list[float]]:
    """The Jaccard similarity of each segment's words with each region's."""
    regions = [set(one.page.text[region.start : region.end].lower().split()) for region in one.page.regions]
    segments = (set(one.page.text[start:end].lower().split()) for start, end in one.spans)
    return [[len(own & other) / len(own | other) for other in regions] for own in segments]


def by_likeness(one: Segmented, least: float) -> list[Region | None]:
    """The region that each segment is, if any."""
    return [one.page.regions[np.argmax(row)] if max(row, default=0) >= least else None for row in likeness(one)]


def by_overlap(one: Segmented) -> list[Region | None]:
    """The region that holds most of each sentence, if any."""
    return [
        next((r for r in one.page.regions if 2 * (min(end, r.end) - max(start, r.start)) > end - start), None)
        for start, end in one.spans
    ]


def targets(one: Segmented, regions: list[Region | None], heads: Heads) -> torch.Tensor:
    """Segments × heads."""
    rows = []
    for (start, end), before, region, after in zip(
        one.spans, [None, *regions], regions, [*regions[1:], None], strict=False
    ):
        classes = {"boundary": "O"}
        if region:
            tag = "SBEI"[2 * (before is region) + (after is region)] if "I" in heads["boundary"] else "S"
            flags = {name: "yes" if getattr(region, name) else "no" for name in ("continued", "continues")}
            classes = {"boundary": tag} | flags | Spec.classes_of(region.kind, region.label)
        if one.page.roles is not None:
            classes["role"] = next((r.role for r in one.page.roles if r.start <= (start + end) // 2 < r.end), "body")
        rows.append([own.index(classes[name]) if classes.get(name) in own else UNKNOWN for name, own in heads.items()])
    return torch.tensor(rows)
