"""Train each identifier's classifier, and load it in the real binary."""

import json
import subprocess

import numpy as np
import onnxruntime
import pytest
import torch
from fixtures import PAGES, PAGES_FILE, ROOT

from regstream_training.identifiers import segments
from regstream_training.identifiers.__main__ import main, parse, run
from regstream_training.pages import Page, Region

BINARY, ENCODER = ROOT / "bin/regstream", ROOT / "testdata/golden/bundles/encoder"


def arguments(folder, *more):
    paths = {"train": PAGES_FILE, "dev": PAGES_FILE, "encoder": ENCODER, "regstream": BINARY}
    return [*more, *(f"--{name}={path}" for name, path in (paths | {"out": folder / "out", "work": folder}).items())]


@pytest.mark.parametrize("choice", ["blocks", "sentence --variant=transformer", "sentence --variant=bilstm-crf"])
def test_a_trained_classifier_scores_in_go_as_in_pytorch(choice, tmp_path):
    identifier = choice.split()[0]
    model, figures = run(parse(arguments(tmp_path, *choice.split(), "--trials=2", "--epochs=30")))
    vectors = segments.segment(PAGES, PAGES_FILE, BINARY, identifier, ENCODER, tmp_path)[0].vectors[None]
    exported = onnxruntime.InferenceSession(tmp_path / "out/model.onnx").run(None, {"vectors": vectors.numpy()})[0]
    wanted = torch.cat(model.eval()(vectors), -1).detach().numpy()
    assert np.abs(exported - wanted).mean() < 0.03 * np.abs(wanted).mean()

    command = [BINARY, "eval", "--json", f"--identifier={identifier}", f"--identifier-model={tmp_path / 'out'}"]
    report = json.loads(subprocess.check_output([*command, PAGES_FILE]))
    assert report["region_f1"] == pytest.approx(figures["dev_region_f1"], abs=0.08)
    assert min(report["region_f1"], report["kind"]) > 0.7


def test_a_sentence_is_tagged_by_the_region_that_holds_most_of_it():
    regions = [Region(0, 5, "", ""), Region(7, 19, "", "")]
    one = segments.Segmented(
        Page("d", 1, "x" * 30, regions, None), [(0, 5), (6, 10), (11, 14), (15, 18), (18, 30)], None
    )
    tags = segments.targets(one, segments.by_overlap(one), {"boundary": segments.TAGS})
    assert "".join(segments.TAGS[tag] for tag in tags) == "SBIEO"


def test_a_missing_encoder_is_a_clear_error(tmp_path):
    with pytest.raises(SystemExit, match="regstream segments failed"):
        main([*arguments(tmp_path, "graphseg"), f"--encoder={tmp_path / 'none'}"])
