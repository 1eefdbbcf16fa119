"""What a model reads and predicts. Training, export and decoding all follow one Spec."""

from collections.abc import Iterable
from dataclasses import dataclass

from .pages import Label, Page

OUTSIDE, BEGIN, INSIDE, END = range(4)
# The tokens at each end of a region that say whether it runs over the page's edge.
FLAG_TOKENS = 8
LABEL_HEADS = ("theme", "topic", "subtopic")
# These say one thing of a whole region.
REGION_HEADS = ("kind", *LABEL_HEADS)


@dataclass(frozen=True)
class Spec:
    heads: dict[str, list[str]]  # Each head's classes. The logits are these, side by side, in this order.
    labels: list[Label]
    window: int  # Tokens, with the two special ones.
    overlap: int
    first_id: int
    last_id: int
    pad_id: int
    # Both count tokens.
    ignore_o_threshold: int = 4
    min_snippet_length: int = 4

    def columns(self) -> dict[str, slice]:
        """Where each head lies in the logits."""
        columns, start = {}, 0
        for name, classes in self.heads.items():
            columns[name] = slice(start, start + len(classes))
            start += len(classes)
        return columns

    def classes(self, heads: Iterable[str] = ()) -> list[tuple[str, str]]:
        """The head and the class of each column, of some heads or else of all."""
        return [(head, name) for head in heads or self.heads for name in self.heads[head]]

    @staticmethod
    def classes_of(kind: str, label: str) -> dict[str, str]:
        """A region's class in each of kind and the label heads that it has one for."""
        classes = {"kind": kind} if kind else {}
        if label:
            theme, topic, subtopic = label.split("-")
            classes |= {"theme": theme, "topic": topic, "subtopic": f"{topic}-{subtopic}"}
        return classes

    def width(self) -> int:
        return sum(map(len, self.heads.values()))


def heads_for(pages: list[Page], labels: list[Label]) -> dict[str, list[str]]:
    """Take the levels from the ontology, and the kinds and roles from the pages."""
    return {
        "boundary": ["O", "B", "I", "E"],
        "kind": sorted({region.kind for page in pages for region in page.regions} - {""}),
        "theme": sorted({label.theme for label in labels}),
        "topic": sorted({label.topic for label in labels}),
        "subtopic": sorted({f"{label.topic}-{label.subtopic}" for label in labels}),
        "role": ["body", *sorted({role.role for page in pages for role in page.roles or []})],
        "continued": ["no", "yes"],
        "continues": ["no", "yes"],
    }
