"""The loop of docs/training.md, from the default bundle and with the real binary."""

import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from fixtures import PAGES, PAGES_FILE, ROOT

from regstream_training import bundle, evaluate
from regstream_training.__main__ import main
from regstream_training.pages import read_ontology
from regstream_training.restore import Stored
from regstream_training.text import tokenize
from regstream_training.windows import cut

DEFAULT = ROOT / "models/regions"
ONTOLOGY = {"themes": ["ours"], "topics": {"desk": {"theme": "common", "subtopics": ["front", "back"]}}}


def regstream(*arguments):
    return subprocess.run([ROOT / "bin/regstream", *arguments], check=True, stdout=subprocess.PIPE).stdout


def correct(task):
    """Stand in for a person, who has kinds and labels of their own."""
    results = [r for r in task["predictions"][0]["result"] if r["from_name"] != "label"]
    for result in [r for r in results if r["from_name"] == "kind"]:
        value = result["value"]
        value["labels"] = ["duty" if value["labels"][0] in ("obligation", "prohibition") else "other"]
        path = ["ours", "desk", "front" if "customer" in value["text"] else "back"]
        label = {name: value[name] for name in ("start", "end", "text")} | {"taxonomy": [path]}
        results.append(result | {"from_name": "label", "type": "taxonomy", "value": label})
    return task | {"annotations": [{"result": results}]}


def test_corrected_tasks_give_a_bundle_with_the_users_own_ontology(tmp_path):
    export, ontology, out, gold = (tmp_path / name for name in ("export.json", "ontology.json", "ours", "gold.jsonl"))
    tasks = json.loads(regstream("extract", "--format=label-studio", PAGES_FILE))
    export.write_text(json.dumps([*map(correct, tasks[1:]), tasks[1] | {"annotations": []}]))
    ontology.write_text(json.dumps(ONTOLOGY))
    arguments = [f"--base={DEFAULT}", f"--train={export}", f"--align={ROOT}/bin/regstream", f"--out={out}"]
    with pytest.raises(SystemExit, match=r"'ours-desk-\w+' on .* is not in the ontology"):
        main(arguments)
    main([*arguments, f"--ontology={ontology}", "--batch-tokens=256", "--learning-rate=6e-5", "--epochs=14"])

    gold.write_bytes(regstream("align", export))
    figures = json.loads(regstream("eval", "--json", "--model", out, gold))
    assert min(figures[name] for name in ("region_f1", "kind", "subtopic")) > 0.85
    assert sorted(path.name for path in tmp_path.iterdir()) == ["export.json", "gold.jsonl", "ontology.json", "ours"]


def test_a_restored_model_computes_what_its_bundle_does():
    stored = Stored(DEFAULT)
    tokens = tokenize(stored.tokenizer, PAGES[1].text)
    _, window = cut(tokens, stored.spec, stored.spec.overlap)[0]
    got, want = evaluate.torch_network(stored.model(stored.spec))(window), bundle.onnx_network(stored.graph)(window)
    assert np.corrcoef(got.flat, want.flat)[0, 1] > 0.995


def test_the_labelling_interface_offers_the_default_bundles_classes():
    view = ElementTree.parse(ROOT / "examples/label-studio.xml")
    paths = {(a.get("value"), b.get("value"), c.get("value")) for a in view.find("Taxonomy") for b in a for c in b}
    assert paths == set(read_ontology())
    assert {label.get("value") for label in view.find("Labels")} == set(Stored(DEFAULT).spec.heads["kind"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"topics": {"a": {"theme": "t", "subtopics": ["b-c"]}}}', "has a hyphen"),
        ('{"topics": {"a": {"subtopics": ["b"]}}}', "'theme' is missing"),
        ("[", "not an ontology"),
    ],
)
def test_a_bad_ontology_is_refused(tmp_path, text, message):
    (tmp_path / "ontology.json").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main([f"--train={PAGES_FILE}", f"--out={tmp_path}/out", f"--ontology={tmp_path}/ontology.json"])
