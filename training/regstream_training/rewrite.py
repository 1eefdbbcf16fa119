"""Provisions rewritten in a word or two.

Prohibitions are few, and differ from other kinds by one word, so a model learns them from minimal pairs:
"A person may" and "No person may"; "shall", "shall not" and "shall not be required to". Rules in the present tense are
few too.
"""

import random
import re
from dataclasses import replace
from typing import NamedTuple

from .pages import Page, Region, Role

# How often a region that can be rewritten is. The rarer kinds have more to gain.
REWRITTEN_SHARE = {"obligation": 0.1, "recommendation": 0.05, "permission": 0.3, "prohibition": 0.25}
# One is drawn at random, so the commoner ones stand several times.
WORDINGS = {
    "obligation": ["shall", "must"],
    "permission": ["may", "may", "may", "may", "need not", "shall not be required to"],
    "prohibition": ["shall not", "must not", "may not"],
}
# These have the other kind's modal verb, or none, so they are taught once the plain ones are known.
SUBTLE_WORDINGS = {
    "obligation": ["shall be required to", "shall not fail to"],
    "permission": ["shall be exempt from the requirement to", "shall be entitled to", "shall be permitted to"],
    "prohibition": ["shall not be permitted to", "shall in no case", "may never"],
}

MODAL = re.compile(r"\b(?:shall|must|may|should|cannot|need|ought|(?:is|are)\s+(?:not\s+)?(?:required|entitled))\b")
VERB = re.compile(r"(?P<modal>shall|must|may|should)(?P<negated>\s+not)?(?=\s+(?P<verb>[a-z]+)(?:\s+(?P<next>\w+))?)")
# The subject starts the region's first sentence, after any number.
SUBJECT = re.compile(r"[^A-Za-z]*(?:[A-Za-z]{1,4}[.)]\W*)?(?P<article>An?|The|Any|Every|Each|No)\s+(?P<noun>\w)")
# With these, "not" changes more than the kind, or changes nothing.
NO_ACTION = re.compile(
    "also|apply|at|be|by|cease|come|constitute|enter|exceed|have|in|include|mean|no|not|on|only|otherwise|so|take|"
    "to|under|where|with|within|without"
)
NO_ACTION_AFTER_BE = {"considered", "construed", "deemed", "entitled", "interpreted", "obliged", "regarded", "required"}
NEGATIVE = re.compile(r"\b(?:no|not|nothing|neither|nor|never|unless|except|only|without)\b", re.IGNORECASE)
CONDITION = re.compile(r"\b(?:if|where|when|after|for\s+the\s+purposes?|with\s+the|in\s+accordance)\b")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Variant(NamedTuple):
    kind: str
    edits: list[Edit]  # In order, and in the region's own offsets.


def _only_verb(text: str) -> re.Match[str] | None:
    """The modal verb and its action, if there is just one, so that it must be the main clause's."""
    modals = list(MODAL.finditer(text))
    verb = VERB.match(text, modals[0].start()) if len(modals) == 1 else None
    if not verb:
        return None
    passive = verb["verb"] == "be" and (verb["next"] or "").endswith("ed") and verb["next"] not in NO_ACTION_AFTER_BE
    return verb if passive or not NO_ACTION.fullmatch(verb["verb"]) else None


def variants(text: str, kind: str, subtle: bool = False) -> list[Variant]:
    """The ways to make a whole provision one of another kind."""
    verb = _only_verb(text)
    if not verb or kind not in REWRITTEN_SHARE:
        return []
    subject = SUBJECT.match(text, 0, verb.start())
    after_subject = subject.end("article") if subject else 0
    negative_subject = bool(subject and subject["article"] == "No")
    if NEGATIVE.search(text, after_subject, verb.start()):
        return []
    if (kind == "prohibition") != (negative_subject or bool(verb["negated"])):
        return []

    def worded(new_kind: str, words: str, article: str = "") -> Variant:
        edits = [Edit(*verb.span(), words)]
        if subject and (article or negative_subject):
            indefinite = "An" if subject["noun"].lower() in "aeio" else "A"
            edits.insert(0, Edit(*subject.span("article"), article or indefinite))
        return Variant(new_kind, edits)

    found = [worded(new_kind, words) for new_kind, own in WORDINGS.items() for words in own]
    if subject:
        found += [worded("prohibition", modal, "No") for modal in ("may", "may", "shall")]
    if subtle:
        found += [worded(new_kind, words) for new_kind, own in SUBTLE_WORDINGS.items() for words in own]
        # Leave to act only in some way, or given only to some, forbids the rest.
        if CONDITION.search(text, verb.end()):
            found += [worded("prohibition", "may only")] * 3
        if subject and subject["article"] in ("A", "An", "The"):
            found.append(worded("prohibition", "may", "Only " + subject["article"].lower()))
    return [variant for variant in found if variant.kind != kind]


def with_other_kinds(page: Page, rng: random.Random, share: float | None = None, subtle: bool = False) -> Page:
    """Rewrite some of a page's whole provisions as other kinds: a share, or else as many as their kind needs."""
    edits: list[Edit] = []
    regions = []
    for region in page.regions:
        chosen = rng.random() < (REWRITTEN_SHARE.get(region.kind, 0) if share is None else share)
        text = page.text[region.start : region.end]
        ways = variants(text, region.kind, subtle) if chosen and not region.continued else []
        if not ways:
            regions.append(region)
            continue
        variant = rng.choice(ways)
        edits += [Edit(edit.start + region.start, edit.end + region.start, edit.text) for edit in variant.edits]
        regions.append(replace(region, kind=variant.kind))
    return edited(replace(page, regions=regions), edits)


DUTY = re.compile(r"\b(?P<subject>\w+)\s+(?P<modal>(?:shall|must)\s+(?P<verb>[a-z]+))\b")
IRREGULAR = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do")}


def in_present_tense(page: Page) -> Page:
    """Rewrite "The board shall approve" as "The board approves", in each obligation."""
    edits = []
    for region in page.regions:
        for duty in DUTY.finditer(page.text, region.start, region.end) if region.kind == "obligation" else []:
            verb = duty["verb"]
            if verb in IRREGULAR or not (NO_ACTION.fullmatch(verb) or verb.endswith("ly")):
                plural = bool(re.search(r"[^sui]s$", duty["subject"]))
                edits.append(Edit(*duty.span("modal"), IRREGULAR.get(verb, (_third_person(verb), verb))[plural]))
    return edited(page, edits)


def _third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def edited(page: Page, edits: list[Edit]) -> Page:
    """Apply edits that don't overlap, and move the labels with the text. An insertion is in no label."""
    text = page.text
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]

    def moved(span: Region | Role) -> tuple[int, int]:
        growths = [(edit, len(edit.text) - (edit.end - edit.start)) for edit in edits]
        start = span.start + sum(growth for edit, growth in growths if edit.end <= span.start)
        end = span.end + sum(growth for edit, growth in growths if edit.start < span.end)
        return start, end

    regions = [Region(*moved(r), r.kind, r.label, r.continued, r.continues) for r in page.regions]
    roles = None if page.roles is None else [Role(*moved(role), role.role) for role in page.roles]
    return replace(page, text=text, regions=regions, roles=roles)
