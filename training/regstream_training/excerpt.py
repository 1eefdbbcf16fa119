"""Short pages, cut from real ones.

Nearly every labelled page is full, so a model learns little about a notice of a few lines, or about a
header or a page number that touches a provision.
"""

import random
import re
from dataclasses import replace

from .pages import MADE_UP, Page, Region, Role

CHARACTERS = 100, 900
FOOTERS = ("Page {}", "Page {} of {}", "{}", "- {} -", "{}/{}")


def excerpts(pages: list[Page], count: int, rng: random.Random) -> list[Page]:
    usable = [page for page in pages if page.regions]
    return [_excerpt(rng.choice(usable), rng) for _ in range(count if usable else 0)]


def _excerpt(page: Page, rng: random.Random) -> Page:
    lines = [match.span() for match in re.finditer(r"\S(?:[^\n]*\S)?", page.text)]
    # Half of them are cut between regions, and half at any line.
    spans = [(region.start, region.end) for region in page.regions] if rng.random() < 0.5 else lines
    start, wanted = rng.choice(spans)[0], rng.randint(*CHARACTERS)
    end = next((end for _, end in spans if end >= start + wanted), spans[-1][1])

    top = page.title[:70].strip() if rng.random() < 0.25 else ""
    number, gap = rng.randint(1, 40), rng.choice(["\n", "\n\n"])
    bottom = rng.choice(FOOTERS).format(number, number + rng.randint(0, 30)) if rng.random() < 0.4 else ""
    text = gap.join(filter(None, [top, page.text[start:end], bottom]))
    shift = (len(top + gap) if top else 0) - start

    def moved(span: Region | Role) -> tuple[int, int]:
        return max(span.start, start) + shift, min(span.end, end) + shift

    regions = [
        Region(*moved(r), r.kind, r.label, r.continued or r.start < start, r.continues or r.end > end)
        for r in page.regions
        if r.start < end and r.end > start
    ]
    roles = [Role(*moved(role), role.role) for role in page.roles or [] if role.start < end and role.end > start]
    added = [Role(a, b, "furniture") for a, b in ((0, len(top)), (len(text) - len(bottom), len(text))) if a < b]
    # If the page has no furniture of its own, the model may lack that class.
    known = page.roles is not None and (not added or any(role.role == "furniture" for role in page.roles))
    labelled = sorted(roles + added) if known else None
    return replace(page, document_id=MADE_UP, text=text, regions=regions, roles=labelled)
