"""An epoch's pages: the labelled ones, some of them rewritten, and made-up ones for what those seldom show."""

import random
import re
from dataclasses import replace

from .collage import collages, whole_regions
from .excerpt import excerpts
from .pages import Page, Region
from .reflow import reflow
from .rewrite import WORDINGS, Edit, edited, in_present_tense, variants, with_other_kinds

# Each is a share of the labelled pages.
REFLOWED, PRESENT_TENSE, EXCERPTS, COLLAGES, PAIRS = 0.25, 0.04, 0.25, 0.08, 0.05
# Of the pages with no region.
LONE_DUTIES = 0.12
# A short provision shows the word that decides its kind in few tokens.
LONGEST_PAIR = 300
# With the subtle rewrites, this share of the pages is added, made of the kinds that are seen least.
RARE_COLLAGES, RARE_KINDS = 0.04, ("penalty", "scope", "prohibition")


def epoch_pages(pages: list[Page], kinds: list[str], rng: random.Random, subtle: bool = False) -> list[Page]:
    """A model with other kinds than ours gets no provision that is rewritten as another kind."""
    our_kinds = set(WORDINGS) <= set(kinds)

    def count(share: float) -> int:
        return round(share * len(pages))

    whole = whole_regions(pages)
    short = [(text, region) for text, region in whole if len(text) <= LONGEST_PAIR and variants(text, region.kind)]
    duties = [(text, region) for text, region in whole if region.kind in ("obligation", "prohibition")]
    shown = []
    for page in pages + excerpts(pages, count(EXCERPTS), rng) + collages(whole, count(COLLAGES), rng):
        varied = with_other_kinds(page, rng, subtle=subtle) if our_kinds else page
        if rng.random() < PRESENT_TENSE:
            varied = in_present_tense(varied)
        if duties and not page.regions and rng.random() < LONE_DUTIES:
            varied = _with_lone_duty(varied, *rng.choice(duties), rng)
        shown.append(varied)
    if our_kinds:
        shown += [with_other_kinds(page, rng, 0.7, subtle) for page in collages(short, count(PAIRS), rng)]
    if subtle:
        rare = [(text, region) for text, region in whole if region.kind in RARE_KINDS]
        shown += collages(rare, count(RARE_COLLAGES), rng)
    return [reflow(page, rng) if rng.random() < REFLOWED else page for page in shown]


def _with_lone_duty(page: Page, text: str, duty: Region, rng: random.Random) -> Page:
    """Put a duty between two paragraphs of narrative. It has no label, since that depends on its own document."""
    in_role = {i for role in page.roles or [] for i in range(role.start, role.end)}
    after_stop = re.finditer(r"(?<=\.)\s*\n(?=[A-Z0-9])", page.text)
    joints = [match for match in after_stop if match.start() - 1 not in in_role]
    if not joints:
        return page
    joint = rng.choice(joints)
    if not page.text[joint.end()].isdigit():  # Among paragraphs with no number, it has none.
        text = re.sub(r"^[(\d][\w.()]*\s+(?=[A-Z])", "", text)
    page = edited(page, [Edit(joint.end(), joint.end(), text + joint.group())])
    return replace(page, regions=[replace(duty, start=joint.end(), end=joint.end() + len(text), label="")])
