"""Scores a network on labelled pages."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from .boundaries import Floats
from .decode import Network, Rules, Snippet, probabilities, snippets
from .model import TokenModel
from .pages import Page, Region
from .spec import Spec
from .text import tokenize
from .windows import Inputs
from .words import Words, page_features, span_features


def torch_network(model: TokenModel) -> Network:
    """The model in fp32, a window at a time."""
    model.eval()
    device = model.layout.device

    def network(window: Inputs) -> Floats:
        with torch.inference_mode():
            logits: Floats = model(*(torch.tensor([part], device=device) for part in window))[0].cpu().numpy()
        return logits

    return network


class Finder(NamedTuple):
    """All that finds snippets, but for the token model."""

    tokenizer: Tokenizer
    spec: Spec
    words: Words
    rules: Rules = Rules()

    def find(self, pages: list[Page], network: Network) -> list[list[Snippet]]:
        return [self._find(page, network) for page in pages]

    def score(self, pages: list[Page], network: Network) -> dict[str, float]:
        return score(pages, [[snippet.region for snippet in found] for found in self.find(pages, network)])

    def _find(self, page: Page, network: Network) -> list[Snippet]:
        tokens = tokenize(self.tokenizer, page.text)
        around = self.words.scores(page_features(page, tokens.ids, self.tokenizer))

        def scorer(first: int, end: int) -> Floats:
            return around + self.words.scores(span_features(tokens.ids, first, end))

        heads = probabilities(tokens, self.spec, network)
        return snippets(page.text, tokens, heads, self.spec, scorer, self.rules)


def score(pages: list[Page], predictions: list[list[Region]]) -> dict[str, float]:
    """Region F1 pairs at an overlap of 0.5 and exact F1 at 0.9. The rest are accuracies over the pairs."""
    right: Counter[str] = Counter()
    total = paired = exact = 0
    for page, found in zip(pages, predictions, strict=True):
        total += len(found) + len(page.regions)
        for overlap, snippet, region in pairs(page, found):
            got, want = snippet.label.split("-"), region.label.split("-")
            paired += 1
            exact += overlap >= 0.9
            right["kind"] += snippet.kind == region.kind
            right["theme"] += got[0] == want[0]
            right["topic"] += got[1:2] == want[1:2]
            right["subtopic"] += got[1:] == want[1:]
            right["continued"] += snippet.continued == region.continued
            right["continues"] += snippet.continues == region.continues
    figures = {"region_f1": 2 * paired / max(total, 1), "exact_f1": 2 * exact / max(total, 1)}
    figures |= {name: count / paired for name, count in right.items()}
    return {name: round(value, 4) for name, value in figures.items()}


def pairs(page: Page, found: list[Region]) -> Iterator[tuple[float, Region, Region]]:
    """Pair one to one by intersection over union, counted in characters that are not white space."""

    def ink(start: int, end: int) -> int:
        return len("".join(page.text[start:end].split()))

    free = list(page.regions)
    for snippet in found:
        for region in free:
            shared = ink(max(snippet.start, region.start), min(snippet.end, region.end))
            overlap = shared and shared / ink(min(snippet.start, region.start), max(snippet.end, region.end))
            if overlap >= 0.5:
                free.remove(region)
                yield overlap, snippet, region
                break
