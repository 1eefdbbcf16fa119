"""Train, export, and load in the real binary, which `make test-training` builds first."""

import json
import subprocess
from dataclasses import asdict

import numpy as np
import pytest
import torch
from fixtures import PAGES, PAGES_FILE, ROOT, export_roberta, tiny_encoder
from tokenizers import Tokenizer

from regstream_training import bundle, evaluate
from regstream_training.__main__ import main
from regstream_training.decode import softmax
from regstream_training.pages import Region
from regstream_training.restore import Stored
from regstream_training.train import Trainer


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("base"))


def arguments(base, folder, *more):
    paths = ["--train", PAGES_FILE, "--dev", PAGES_FILE, "--base", base, "--out", folder / "tiny", "--work", folder]
    return [*map(str, paths), "--window=128", "--overlap=32", "--batch-tokens=256", "--learning-rate=3e-3", *more]


def extract(model):
    """The Go binary's snippets, page by page."""
    command = [ROOT / "bin/regstream", "extract", "--emit=page-results", "--model", model, PAGES_FILE]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [json.loads(line)["snippets"] for line in lines]


def check_go_against_python(folder):
    stored = Stored(folder)
    found = stored.finder().find(PAGES, bundle.onnx_network(stored.graph))
    calibration, fields = stored.calibration, asdict(PAGES[0].regions[0])
    for ours, theirs in zip(found, extract(folder), strict=True):
        for snippet, go in zip(ours, theirs, strict=True):
            assert Region(**{name: go[name] for name in fields}) == snippet.region
            confidence = 1 / (1 + np.exp(-np.dot(calibration.confidence, snippet.evidence)))
            label_confidence = softmax(snippet.label_scores / calibration.label_temperature).max()
            assert (go["confidence"], go["label_confidence"]) == pytest.approx((confidence, label_confidence), abs=2e-3)
            kind_confidence = softmax(snippet.kind_scores / calibration.kind_temperature).max()
            assert go["kind_confidence"] == pytest.approx(kind_confidence, abs=2e-3)


def test_a_trained_bundle_gives_the_same_snippets_in_go_and_python(base, tmp_path, capsys):
    main(arguments(base, tmp_path, "--epochs=40", "--patience=40"))
    report = json.loads(capsys.readouterr().out)["dev"]
    assert report["pytorch"]["region_f1"] > 0.9
    assert report["int8"]["region_f1"] > 0.9
    check_go_against_python(tmp_path / "tiny")


def test_the_default_bundle_gives_the_same_snippets_in_go_and_python():
    check_go_against_python(ROOT / "models/regions")


def test_a_stopped_run_resumes_to_the_same_weights(base, tmp_path, monkeypatch):
    main(arguments(base, tmp_path / "whole", "--epochs=3"))

    step = Trainer._step

    def interrupted(self, *args):
        if (self.progress.epoch, self.progress.step) == (1, 1):
            raise KeyboardInterrupt
        return step(self, *args)

    monkeypatch.setattr(Trainer, "_step", interrupted)
    monkeypatch.setattr(Trainer, "checkpoint_steps", 1)
    with pytest.raises(KeyboardInterrupt):
        main(arguments(base, tmp_path / "stopped", "--epochs=3"))
    saved = torch.load(tmp_path / "stopped/last.pt")["progress"]
    assert (saved["epoch"], saved["step"]) == (1, 1)
    monkeypatch.setattr(Trainer, "_step", step)
    main(arguments(base, tmp_path / "stopped", "--epochs=3"))

    whole, stopped = (torch.load(tmp_path / name / "last.pt")["model"] for name in ("whole", "stopped"))
    torch.testing.assert_close(stopped, whole, rtol=0, atol=0)
    with pytest.raises(SystemExit, match="other data or settings"):
        main(arguments(base, tmp_path / "stopped", "--epochs=4"))


def test_training_stops_when_dev_stops_improving(base, tmp_path, monkeypatch, capsys):
    scores = iter([0.5, 0.7, 0.6, 0.6])
    monkeypatch.setattr(evaluate, "score", lambda *_: {"region_f1": next(scores, 0.9), "exact_f1": 0.5})
    main(arguments(base, tmp_path, "--epochs=9", "--patience=2"))
    assert json.loads(capsys.readouterr().out)["best_epoch"] == 2
    assert torch.load(tmp_path / "last.pt")["progress"]["epoch"] == 4


def test_a_plain_export_with_roberta_bases_tokenizer_loads(tmp_path):
    export_roberta(Tokenizer.from_pretrained("FacebookAI/roberta-base"), tmp_path, "BIO")
    for page, found in list(zip(PAGES, extract(tmp_path), strict=True))[1:]:
        assert [(s["start"], s["end"], s["kind"]) for s in found] == [(r.start, r.end, r.kind) for r in page.regions]


def test_a_released_bundle_that_skims_can_be_fine_tuned(tmp_path, capsys):
    main(arguments(ROOT / "testdata/golden/bundles/token", tmp_path, "--epochs=15", "--patience=15"))
    assert json.loads(capsys.readouterr().out)["dev"]["int8"]["region_f1"] > 0.9
    check_go_against_python(tmp_path / "tiny")
