"""Lets the model skim: it reads the edges of a line token by token, and the rest several tokens at a time.

inference/groups.go does the same, and testdata/golden/tokens.json holds the two together.
"""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from .text import BLANK, JOINED, LAYOUT_FACTORS, LINE, SPACE, Tokens

SCHEME = "edges-cues/1"
STOPS = (".", ";", ":")
# The words that most often decide a provision's kind.
CUES = ("shall", "must", "may", "should", "not", "no", "means")
LOWER_CASE, PUNCTUATION = 0, 4  # Shapes.
FULL, LONG = 3, 4  # Widths.


@dataclass(frozen=True)
class Grouping:
    size: int = 1  # The most tokens in a group. With 1, the model reads every token.
    stops: tuple[int, ...] = ()  # Token ids.
    cues: tuple[int, ...] = ()

    @classmethod
    def of(cls, tokenizer: Tokenizer, size: int) -> "Grouping":
        stops, cues = (tuple(i for i in map(tokenizer.token_to_id, words) if i is not None) for words in (STOPS, CUES))
        return cls(size, stops, cues)

    def edges(self, tokens: Tokens) -> list[int]:
        """The first token of each group, and then the number of tokens."""
        ids, n = tokens.ids, len(tokens.ids)
        factors = np.unravel_index(np.array(tokens.layout, int) - 1, LAYOUT_FACTORS)
        before, _, shape, width = (factor.tolist() for factor in factors)

        def opens_piece(i: int) -> bool:
            """Whether a provision might start here. A full line that runs on in lower case is only wrapped."""
            if i == n or before[i] >= BLANK:
                return True
            if before[i] != LINE:
                return before[i] == SPACE and width[i] == LONG and ids[i - 1] in self.stops
            is_marker = i + 1 < n and before[i + 1] == JOINED and shape[i + 1] == PUNCTUATION
            return width[i - 1] != FULL or shape[i] != LOWER_CASE or ids[i - 1] in self.stops or is_marker

        edges: list[int] = []
        start = words = 0
        for i in range(n):
            start, words = (i, 1) if opens_piece(i) else (start, words + (before[i] != JOINED))
            at_edge = i <= start + 1 or (words <= 3 and before[i] != JOINED) or opens_piece(i + 1)
            if at_edge or ids[i] in self.cues or ids[i - 1] in self.cues or i - edges[-1] == self.size:
                edges.append(i)
        return [*edges, n]
