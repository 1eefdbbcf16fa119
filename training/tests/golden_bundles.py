"""Writes tiny bundles of the current format, which memorise the fixture's pages, into the folder that is named."""

import shutil
import sys
import tempfile
from pathlib import Path

import torch
from fixtures import PAGES, PAGES_FILE, ROOT
from transformers import AutoTokenizer, BertConfig, BertModel, BertTokenizer

from regstream_training import __main__ as token
from regstream_training import bundle
from regstream_training.identifiers import __main__ as identifiers
from regstream_training.identifiers.networks import Shape
from regstream_training.risks.encoder import Encoder
from regstream_training.start import BASE, BASE_REVISION, pretrained


def base(folder):
    """An untrained encoder that knows only the fixture's words."""
    stock = AutoTokenizer.from_pretrained(BASE, revision=BASE_REVISION)
    words = stock.all_special_tokens + sorted({word for page in PAGES for word in stock.tokenize(page.text)})
    words = list(dict.fromkeys(["[PAD]", *words]))
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(words), max_position_embeddings=128, **sizes)).save_pretrained(folder)
    return str(folder)


def main(out, work):
    start, pages = base(work / "base"), [f"--train={PAGES_FILE}", f"--dev={PAGES_FILE}"]
    recipe = [
        "--window=128",
        "--overlap=32",
        "--batch-tokens=256",
        "--learning-rate=3e-3",
        "--epochs=80",
        "--patience=80",
    ]
    token.main([*pages, *recipe, f"--base={start}", f"--out={out / 'token'}", f"--work={work / 'token'}"])

    encoder = Encoder(*pretrained(start))
    for table in (encoder.bert.embeddings.position_embeddings, encoder.bert.embeddings.token_type_embeddings):
        torch.nn.init.zeros_(table.weight)  # Or all sentences would be alike.
    graph, fields = encoder.graph(borrow=False)
    files = {bundle.CPU_GRAPH: graph, "tokenizer.json": encoder.tokenizer.to_str().encode()}
    bundle.save(out / "encoder", files, {"graphs": {"cpu": bundle.CPU_GRAPH}} | fields)
    Shape._field_defaults.update(width=64, layers=1, dropout=0.05, learning_rate=5e-3)
    for name in ("blocks", "graphseg", "transformer", "bilstm-crf"):
        choice = [name] if name in ("blocks", "graphseg") else ["sentence", f"--variant={name}"]
        paths = {"encoder": out / "encoder", "out": out / name, "work": work, "regstream": ROOT / "bin/regstream"}
        identifiers.main([*choice, *pages, "--trials=1", "--epochs=60", *(f"--{k}={v}" for k, v in paths.items())])
        shutil.rmtree(out / name / "encoder")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
