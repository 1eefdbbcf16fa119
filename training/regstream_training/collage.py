"""Pages made of regions from many documents.

On a real page the regions tend to share a topic, so a model learns to label the page and not the provision.
On a collage it must read each one.
"""

import random
from dataclasses import replace

from .pages import MADE_UP, Page, Region

COLLAGE_CHARACTERS = 1800
LONGEST_REGION = 900

# A region, and its text.
Piece = tuple[str, Region]


def whole_regions(pages: list[Page]) -> list[Piece]:
    return [
        (page.text[region.start : region.end], region)
        for page in pages
        for region in page.regions
        if not region.continued and not region.continues and region.end - region.start <= LONGEST_REGION
    ]


def collages(whole: list[Piece], count: int, rng: random.Random) -> list[Page]:
    """Each keeps to one theme, since the theme of a common topic can be told only from its neighbours."""
    by_theme: dict[str, list[Piece]] = {}
    for text, region in whole:
        by_theme.setdefault(_theme(region), []).append((text, region))
    return [_collage(by_theme[_theme(rng.choice(whole)[1])], rng) for _ in range(count if whole else 0)]


def _theme(region: Region) -> str:
    return region.label.split("-")[0]


def _collage(pool: list[Piece], rng: random.Random) -> Page:
    text, regions, gap = "", [], rng.choice(["\n", "\n\n"])
    while len(text) < COLLAGE_CHARACTERS:
        piece, region = rng.choice(pool)
        regions.append(replace(region, start=len(text), end=len(text) + len(piece)))
        text += piece + gap
    return Page(MADE_UP, 1, text, regions, [])
