import numpy as np
from fixtures import PAGES, ROOT

from regstream_training import bundle
from regstream_training.decode import softmax
from regstream_training.graph import Int8Graph
from regstream_training.restore import Stored
from regstream_training.text import LINE, tokenize
from regstream_training.thinning import SHORT_WINDOW
from regstream_training.windows import cut


def test_thinning_spares_most_tokens_but_no_lines_end_and_no_short_or_unbroken_text():
    stored = Stored(ROOT / "models/regions")
    model = stored.model(stored.spec)
    graphs = (Int8Graph(model.encoder, thinned).build(model).SerializeToString() for thinned in (False, True))
    whole, thinned = map(bundle.onnx_network, graphs)

    def first_window(text):
        tokens = tokenize(stored.tokenizer, text)
        return tokens, cut(tokens, stored.spec, stored.spec.overlap)[0][1]

    tokens, window = first_window(PAGES[0].text)
    want, got = (network(window)[1:-1, stored.spec.columns()["boundary"]] for network in (whole, thinned))
    repeats = (got[1:] == got[:-1]).all(1)
    opens_line = np.array(tokens.before[1 : len(got)]) >= LINE
    assert len(got) > SHORT_WINDOW
    assert repeats.mean() > 0.5
    assert not (repeats[:-1] & (opens_line[:-1] | opens_line[1:])).any()
    assert np.abs(softmax(got) - softmax(want)).mean() < 0.01

    for text in (PAGES[0].text[:300], " ".join(PAGES[0].text.split())):
        _, window = first_window(text)
        assert np.array_equal(thinned(window), whole(window))
