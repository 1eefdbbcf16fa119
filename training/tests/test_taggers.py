import gzip
import json
import random
import subprocess

import numpy as np
import onnxruntime
import pytest
import torch
from fixtures import ROOT, golden_pieces

from regstream_training.taggers import __main__ as command
from regstream_training.taggers import export, headings, references, sentences, spans
from regstream_training.taggers.mentions import Mentions
from regstream_training.taggers.networks import LineTagger, Tagger
from regstream_training.text import tokenize

TEXT = "Under section 5 of the Money Act, a firm must report. It keeps the reports."
REFERENCES = [{"start": 6, "end": 15, "type": "unit"}, {"start": 23, "end": 32, "type": "act"}]


@pytest.fixture(scope="module")
def vocabulary():
    return command.vocabulary()


def test_pieces_and_cues_match_the_golden_file_that_go_is_held_to():
    assert golden_pieces() == json.loads((ROOT / "testdata/golden/pieces.json").read_text())


@pytest.mark.parametrize(("network", "heads", "slots"), [(Tagger, spans.HEADS, 1), (LineTagger, headings.HEADS, 12)])
def test_the_exported_graph_gives_the_networks_logits(vocabulary, network, heads, slots):
    torch.manual_seed(1)
    tagger = network(vocabulary, heads).eval()
    names = list(export.inputs_of(tagger).values())
    inputs = torch.randint(1, 140, (1, 30, slots * len(names)))
    session = onnxruntime.InferenceSession(export.TaggerGraph().build(tagger).SerializeToString())
    feed = {name: part.reshape(1, -1).numpy() for name, part in zip(names, inputs.split(slots, -1), strict=True)}
    want = tagger(inputs).detach().numpy()
    assert np.abs(session.run(None, feed)[0] - want).max() < 0.1 * want.std()


def test_a_regulations_number_abbreviation_and_list_end_no_sentence(vocabulary):
    text = "6. Under Art. 5 a firm must keep:\n(a) files; and\n(b) logs. It must\nshow them."
    tokens = tokenize(vocabulary.tokenizer, text)
    cuts = sentences.regulation_cuts(text, tokens)
    assert [text[tokens.starts[i] :] for i, cut in cuts.items() if cut] == ["It must\nshow them."]


def test_swapped_references_keep_their_spans():
    mentions = Mentions([("Article 9", "unit"), ("Bank Law", "act")], ["Trust Code"], ["Fair Dealing"])
    for seed in range(50):
        text, moved = mentions.swapped(TEXT, references.ours({"references": REFERENCES}), random.Random(seed))
        (unit_start, unit_end, _), (act_start, act_end, _) = moved
        assert (text[:unit_start], text[unit_end:act_start], text[act_end:][:4]) == ("Under ", " of the ", ", a ")


def test_one_command_trains_each_tagger_and_regstream_runs_it(tmp_path):
    cuts = [{"start": 0, "end": 53}, {"start": 54, "end": len(TEXT)}]
    text = {"id": "t", "text": TEXT, "references": REFERENCES, "spans": REFERENCES, "sentences": cuts}
    nodes = [(0, 3, "/p[1]/b"), (4, 9, "/p[1]/u"), (10, 29, "/p[2]")]
    agreement = {
        "text": "1.1\nScope\nIt covers all sums.",
        "nodes": [{"start": start, "end": end, "xpath": path} for start, end, path in nodes],
        "spans": [{"start": 0, "end": 3, "type": "ssn"}, {"start": 4, "end": 9, "type": "sst"}],
    }
    pages = (ROOT / "testdata/pages.jsonl").read_text()
    files = {"sentences/us-decisions/documents": json.dumps(text)}
    for split in ("train", "dev"):
        files |= {f"provisions/{split}": f"{json.dumps(text)}\n" * 40, f"regions/{split}": pages}
        files |= {f"references/{name}/{split}": json.dumps(text) for name in spans.PUBLIC}
        files |= {f"headings/markupmna/{split}": f"{json.dumps(agreement)}\n" * 10}
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    for name in ("spans", "headings"):
        folders = ["--data", str(tmp_path), "--work", str(tmp_path), "--out", str(tmp_path / name)]
        command.main([name, *folders, "--epochs", "20"])

    flags = ["--taggers-spans", tmp_path / "spans", "--taggers-headings", tmp_path / "headings"]
    lines = f"{json.dumps(text)}\n{json.dumps(agreement)}\n"
    out = subprocess.check_output([ROOT / "bin/regstream", "annotate", *flags, "-"], input=lines, text=True)
    first, second = map(json.loads, out.splitlines())
    assert [reference["text"] for reference in first["references"]] == ["section 5", "Money Act"]
    assert first["sentences"] == cuts
    assert [(h["number"], h["title"], h["depth"]) for h in second["headings"]] == [("1.1", "Scope", 2)]
