"""Reads "No person ... may" as a prohibition and a plain "may" as none, as internal/page/snippet/denial.go does."""

import re

from .boundaries import Floats

MODAL = re.compile(r"\b(?:may|(?i:shall|must|should|need|can|cannot))\b")
NO_SUBJECT = re.compile(r"(?:^|[.:,—)\d]\s*)no\s+([^\W\d_]+)", re.IGNORECASE)
NO_DEGREE = {"later", "earlier", "more", "less", "fewer", "longer", "matter", "doubt"}
OWN_VERB = re.compile(r"\b(?:(who|whose|which|that|where|while)|is|are|was|were|has|have|lies?|applies)\b")
CLAUSE_END = re.compile(r";|\.\s+[A-Z]")
LATER_SUBJECT = re.compile(r",\s+(?:the|an?|it|he|she|they)\s[^,]*$")
WAIVER = re.compile(
    r"(?:\([a-z]+\)|[\W\d_])*(?:Nothing\s+in\s[^.;:]{0,80}\s(?:prevent|prohibit|preclude)s?|"
    r"No(?:\s+[^\W\d_]+){1,3}\s+(?:is|are|shall\s+be)\s+(?:required|obliged)\s+to)\s"
)
RELATIVE = re.compile(r"\b(?:who|which|that)\s+(?:is|are|shall)\b")
NUMBERS = re.compile(r"^(?:\([a-z]+\)|[\W\d_])*")
RESTRICTION = re.compile(
    r"(?i)n['\u2019]t\b|\b(?:no|not|non|none|nor|neither|never|nobody|nothing|nowhere|"
    r"only|solely|exclusively|alone|unless|until|except|without|bans?|banned|barred|most|maximum)\b|"
    r"\b(?:prohibit|forbid|restrict|limit|refrain|unlawful|illegal|offen[cs]e)"
)


def with_denial(scores: Floats, kinds: list[str], text: str) -> Floats:
    best = kinds[scores.argmax()]
    is_grant = _is_plain_grant(text) or _is_waiver(text)
    is_misread = (best == "permission" and _is_denial(text)) or (best == "prohibition" and is_grant)
    if not is_misread or not {"permission", "prohibition"} <= set(kinds):
        return scores
    pair = [kinds.index("permission"), kinds.index("prohibition")]
    swapped = scores.copy()
    swapped[pair] = scores[pair[::-1]]
    return swapped


def _is_denial(text: str) -> bool:
    verb = MODAL.search(text)
    if not verb or verb[0] != "may":
        return False
    before = text[: verb.start()]
    for no in NO_SUBJECT.finditer(before):
        rest = before[no.end() :]
        other = OWN_VERB.search(rest)
        has_own_verb = other is not None and not other[1]
        is_other_clause = has_own_verb or CLAUSE_END.search(rest) or LATER_SUBJECT.search(rest)
        if no[1].lower() not in NO_DEGREE and not is_other_clause:
            return True
    return False


def _is_plain_grant(text: str) -> bool:
    is_whole = NUMBERS.sub("", text)[:1].isupper() and text.endswith(".")
    return set(MODAL.findall(text)) == {"may"} and is_whole and not RESTRICTION.search(text)


def _is_waiver(text: str) -> bool:
    opening = WAIVER.match(text)
    return opening is not None and not RELATIVE.search(opening[0])
