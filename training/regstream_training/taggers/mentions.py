"""Made-up references, to put in the place of real ones, so that neither a name nor its setting is learned by heart."""

import random
import re

from .references import Span

_UNITS = """section article paragraph clause rule regulation chapter part schedule annex annexure appendix attachment
table figure standard guideline principle control item point para sub-section sub-clause sub-paragraph sub-rule division
condition requirement recommendation module form exhibit"""
_KINDS = """Act Law Ordinance Code Regulations Rules Order Guidelines Framework Standard Directions Directive Circular
Notice Guidance Convention Decree Manual Handbook Guide"""
_PARTY = re.compile(r"\b(?:firm|bank|institution|entity|provider|[Aa]uthority|Commission|Centre|Minister)(?=s?\b)")


def _initials(rng: random.Random) -> str:
    return "".join(rng.choices("AABCCDEFFGIILMMNOPPRSSTUVW", k=rng.randint(2, 4)))


class Mentions:
    def __init__(self, real: list[tuple[str, str]], titles: list[str], subjects: list[str]) -> None:
        """real is labelled mentions with their types, titles is more names of acts, and subjects is short headings."""
        self.real = {
            kind: sorted({text for text, its in real if its == kind and text[0].isalpha() and " " in text})
            for kind in ("unit", "act")
        }
        self.titles, self.subjects = sorted(set(titles)), sorted(set(subjects))

    def unit(self, own: str, rng: random.Random) -> str:
        word, _, numbers = (rng.choice(self.real["unit"]) if rng.random() < 0.5 else own).partition(" ")
        if word.isalpha() and rng.random() < 0.5:
            word = rng.choice(_UNITS.split()) + "s" * word.endswith("s")
            word = word.capitalize() if rng.random() < 0.5 else word
            if rng.random() < 0.2:
                return word + rng.choice("  -") + rng.choice([*"ABCDEFG123456", "I", "II", "IV"])
        return f"{word} {numbers}"

    def act(self, rng: random.Random) -> str:
        kind, subject, year = rng.choice(_KINDS.split()), rng.choice(self.subjects), rng.randint(1950, 2030)
        dated = rng.choice(["", "", f" {year}", f", {year}"])
        serial = "/".join([*(_initials(rng) for _ in range(rng.randint(0, 3))), str(rng.randint(1, 99)), str(year)])
        made_up = [
            _initials(rng) + rng.choice(["A", "A", "R", "D", "O", "F", "G"]),
            _initials(rng) + rng.choice(["A", "R", "O"]) + dated,
            f"{_initials(rng)} {kind}{dated}",
            f"{subject} {kind}{dated}",
            f"{rng.choice(['Guidelines', 'Guidance', 'Law', 'Framework', 'Code', 'Policy Document'])} on {subject}",
            f"{rng.choice(['', _initials(rng) + ' '])}{kind} {rng.choice(['', 'No. '])}{serial}",
            f"{rng.choice(['Act', 'Law', 'Circular', 'Decree'])} {rng.choice(['', 'No. '])}"
            f"{rng.randint(1, 99)} of {year}",
            f"{rng.choice(['ISO', 'ISO/IEC', 'IFRS', 'IAS', 'NIST SP'])} {rng.randint(1, 30000)}",
        ]
        return rng.choice([rng.choice(self.real["act"]), rng.choice(self.titles), *rng.sample(made_up, 3)])

    def swapped(self, text: str, spans: list[Span], rng: random.Random) -> tuple[str, list[Span]]:
        """Parties get initials too, which must not be taken for an act's."""
        party = _initials(rng) if rng.random() < 0.4 else r"\g<0>"
        out, moved, done = "", [], 0
        for start, end, kind in sorted(spans):
            if start >= done:
                out += _PARTY.sub(party, text[done:start])
                mention = text[start:end]
                if kind == "unit" and mention[0].isalpha() and " " in mention:
                    mention = self.unit(mention, rng)
                elif kind == "act" and mention[0].isalpha() and rng.random() < 0.8:
                    mention = self.act(rng)
                moved.append((len(out), len(out) + len(mention), kind))
                out, done = out + mention, end
        return out + _PARTY.sub(party, text[done:]), moved
