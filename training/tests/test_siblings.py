import re
from types import SimpleNamespace

import pytest

from regstream_training.siblings import siblings
from regstream_training.text import LINE


@pytest.mark.parametrize(
    "spec",
    [
        "• Keep records.\n|• Train staff.",
        "(ii) A firm must keep records.\n|(iii) A firm must train staff.",
        "4.1 A firm must:\n(a) Keep records.\n(b) Train staff.\n|4.2 A firm may lend.",
        "A firm must do these things.\n• Keep records.\n• Train staff.",
        "bank means a licensed bank\n|record includes a file",
        "data means facts. The\nterm includes opinions.",
    ],
)
def test_entries_are_parted_at_each_bar(spec):
    text = spec.replace("|", "")
    words = list(re.finditer(r"\S+", text))
    tokens = SimpleNamespace(
        starts=[word.start() for word in words],
        ends=[word.end() for word in words],
        before=[LINE if text[word.start() - 1] == "\n" else 0 for word in words],
    )
    parts = siblings(text, tokens, 0, len(words), is_definition=True)
    assert [text[tokens.starts[first] : tokens.ends[end - 1]] for first, end in parts] == spec.split("\n|")
