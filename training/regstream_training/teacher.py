"""A bundle whose logits a cheaper model learns to copy. They say more than a label does."""

import numpy as np
from numpy.typing import NDArray

from .bundle import onnx_network
from .decode import token_logits
from .restore import Stored
from .text import Tokens


class Teacher:
    """It must have the student's heads and tokenizer."""

    def __init__(self, stored: Stored) -> None:
        self.spec, self.network = stored.spec, onnx_network(stored.graph)
        self.known: dict[int, NDArray[np.float16]] = {}

    def __call__(self, tokens: Tokens, keep: bool) -> NDArray[np.float16]:
        """Its logits for each token. keep is for a page that will come again."""
        key = hash((*tokens.ids, *tokens.layout))
        if key in self.known:
            return self.known[key]
        logits = token_logits(tokens, self.spec, self.network).astype(np.float16)
        if keep:
            self.known[key] = logits
        return logits
