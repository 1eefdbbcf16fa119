"""Train the risk models, and load them in the real binary."""

import json

import numpy as np
import pytest
import torch
from fixtures import ROOT, tiny_encoder

from regstream_training.risks import ranker
from regstream_training.risks.__main__ import main
from regstream_training.risks.encoder import Encoder, Statement
from regstream_training.start import BASE, pretrained

BINARY = ROOT / "bin/regstream"
THINGS = ["ladder", "river", "password", "invoice", "kitchen", "passport", "backup", "bribe"]


def statements(forms):
    return [Statement(form.format(thing), [f"R{i}"]) for form in forms for i, thing in enumerate(THINGS)]


@pytest.fixture
def register(tmp_path):
    path = tmp_path / "register.csv"
    path.write_text("id,description\n" + "".join(f"R{i},Trouble with a {thing}\n" for i, thing in enumerate(THINGS)))
    return path


def test_a_trained_bundle_ranks_in_go_as_its_trees_do_in_python(register, tmp_path, monkeypatch):
    train = [*statements(["Check each {}.", "A {} must be safe."]), Statement("Done at Verra.", [])]
    dev = statements(["Record the {}.", "No {} may be lost.", "Staff inspect every {}."])
    for name, own in (("train", train), ("dev", dev)):
        (tmp_path / name).write_text(ranker.as_lines(own))
    monkeypatch.setitem(ranker.SETTINGS, "min_data_in_leaf", 10)
    fitted, fit = [], ranker.fit
    monkeypatch.setattr(ranker, "fit", lambda queries: fitted.append((fit(queries), queries)) or fitted[-1][0])
    paths = {name: tmp_path / name for name in ("train", "dev", "out", "work")}
    paths |= {"register": register, "regstream": BINARY, "base": tiny_encoder(tmp_path / "base")}
    main([f"--{name}={path}" for name, path in paths.items()])

    assert {risk for query in fitted[0][1] for risk in query.ids} == {f"R{i}" for i in (0, 1, 2, 4, 5, 6)}
    options = f"--risk-register={register}", f"--risk-encoder={tmp_path / 'out'}", "--risk-min-score=0"
    constant, slope, nearness = json.loads((tmp_path / "out/manifest.json").read_text())["ranker"]["calibration"]
    for record in ranker.annotate(BINARY, dev, *options, "--risk-signals"):
        query = ranker.query(record)
        odds = (
            constant
            + slope * fitted[1][0].predict(query.features.astype(np.float32))
            + nearness * query.features[:, 0].max()
        )
        assert record["risks"][0]["id"] == record["risk_ids"][0]
        assert record["risks"][0]["score"] == pytest.approx(1 / (1 + np.exp(-odds.max())), abs=0.02)


def test_the_stock_encoder_from_the_hub_embeds_in_go_as_in_pytorch(register):
    encoder, texts = Encoder(*pretrained(BASE)).eval(), statements(["Staﬀ must check each {}."])
    with torch.no_grad():
        ours = encoder([encoder.tokens(text) for text, _ in texts])
        cosines = ours @ encoder([encoder.tokens(f"Trouble with a {thing}") for thing in THINGS]).T
    options = f"--risk-register={register}", "--risk-encoder=Xenova/all-MiniLM-L6-v2", "--risk-signals"
    for record, own in zip(ranker.annotate(BINARY, texts, *options), cosines, strict=True):
        in_go = [record["risk_signals"][f"R{i}"]["description"] for i in range(len(THINGS))]
        assert in_go == pytest.approx(own.tolist(), abs=0.07)
