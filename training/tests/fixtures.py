"""Makes the fixtures that the Go tests use. Run it with training/ on PYTHONPATH to write them into testdata/."""

import json
import random
import re
from bisect import bisect_left
from pathlib import Path

import numpy as np
import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer, processors
from transformers import AutoTokenizer, BertConfig, BertModel, RobertaConfig, RobertaForTokenClassification

from regstream_training import text
from regstream_training.pages import DEFAULT_ONTOLOGY, read_ontology, read_pages
from regstream_training.restore import Stored
from regstream_training.start import BASE, BASE_REVISION
from regstream_training.taggers import pieces
from regstream_training.windows import plan

ROOT = Path(__file__).resolve().parents[2]
PAGES_FILE = ROOT / "testdata/pages.jsonl"
PAGES = read_pages(PAGES_FILE, read_ontology(DEFAULT_ONTOLOGY))

TEXTS = [
    *(page.text for page in PAGES),
    "\ufeff\uf0b7\tUPPER Title lower 12 §§\u2028next\x0cpage\rold mac\u200b\n \n\n 漢字 soft\xadhyphen ΣΑΣ ﬄ\n\u0301",
    "A firm shall keep the records of every one of its many customers, and\nmay not sell them to any other person "
    "whom it meets; and\nb. must, on request, show them to the authority without delay\nin full, or else pay a\nFine.",
    "The duties are these: a firm keeps records. " * 6,
    "word " * 50 + "\n" + "Short line.\n" + "x" * 120,
]


def golden_tokens():
    stored = Stored(ROOT / "models/regions")
    tokenized = [(sample, text.tokenize(stored.tokenizer, sample)) for sample in TEXTS]
    return {
        "texts": [
            {"text": s, "ids": t.ids, "layout": t.layout, "start": t.starts, "end": t.ends} for s, t in tokenized
        ],
        "windows": [
            {"tokens": n, "size": size, "overlap": overlap, "plan": [list(w) for w in plan(n, size, overlap)]}
            for n, size, overlap in [(0, 8, 2), (510, 510, 128), (511, 510, 128), (2000, 510, 255), (30, 7, 0)]
        ],
    }


def tiny_encoder(folder):
    """An untrained encoder of two small layers, with the real tokenizer."""
    torch.manual_seed(0)
    config = BertConfig(hidden_size=48, num_hidden_layers=2, num_attention_heads=4, intermediate_size=96)
    BertModel(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(BASE, revision=BASE_REVISION).save_pretrained(folder)
    return folder


def small_roberta_tokenizer():
    trainer = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    trainer.train_from_iterator([p.text for p in PAGES], 800, 1, show_progress=False, special_tokens=specials)
    tokenizer = Tokenizer.from_str(trainer.to_str())
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    return tokenizer


def export_roberta(tokenizer, folder, scheme):
    """Train a tiny RoBERTa to memorise the pages after the first, and export it as optimum would."""
    torch.manual_seed(0)
    kinds = sorted({region.kind for page in PAGES for region in page.regions})
    tags = ["O", *(f"{prefix}-{kind}" for kind in kinds for prefix in scheme.replace("O", ""))]
    config = RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        id2label=dict(enumerate(tags)),
    )
    model = RobertaForTokenClassification(config)
    examples = [_example(tokenizer, page, tags, scheme) for page in PAGES[1:] if page.text]
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(150):
        optimizer.zero_grad()
        sum(model(input_ids=ids, labels=labels).loss for ids, labels in examples).backward()
        optimizer.step()

    ids = examples[0][0].repeat(2, 1)
    axes = {0: torch.export.Dim("batch"), 1: torch.export.Dim("tokens", max=512)}
    inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    program = torch.onnx.export(
        model.eval(), (), kwargs=inputs, output_names=["logits"], dynamic_shapes=dict.fromkeys(inputs, axes)
    )
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # Stack traces, with this machine's paths.
    folder.mkdir(parents=True, exist_ok=True)
    program.save(folder / "model.onnx", external_data=False)
    config.save_pretrained(folder)
    # Exports often carry this, and it must not cut our pages short.
    tokenizer.enable_truncation(16)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _example(tokenizer, page, tags, scheme):
    cleaned, origin = text.clean(page.text)
    tokenizer.encode_special_tokens = True
    encoding = tokenizer.encode(cleaned)
    visible = [i for i, (start, end) in enumerate(encoding.offsets) if cleaned[start:end].strip()]
    starts = [origin[encoding.offsets[i][0]] for i in visible]
    labels = [0] * len(encoding.ids)
    for region in page.regions:
        inside = visible[bisect_left(starts, region.start) : bisect_left(starts, region.end)]
        for i in inside:
            prefix = "B" if i == inside[0] else "E" if i == inside[-1] and "E" in scheme else "I"
            labels[i] = tags.index(f"{prefix}-{region.kind}")
    return torch.tensor([encoding.ids]), torch.tensor([labels])


def golden_pieces():
    """Pages with every kind of piece and cue, and what the heading tagger makes of them."""
    tokenizer = text.for_pages(Tokenizer.from_file(str(ROOT / "models/regions/tokenizer.json")))
    odd = (
        "  Page 4 of 9\r\n\r\nPART\xa0IV — Réports 𝟙\n‘‘(B) DISCLOSURES.—A firm may tell.\n12\n- 3 -"
        "\nSec. 5.\tScope. It is wide."
        "\n\n(iv)\nArt\x0cA. B. C\n§ 1005.3 Coverage\n" + "A long line of words, " * 12 + "and its end"
    )
    lines = [(match.start(), match.end()) for match in re.finditer(r"[^\r\n]+", odd)]
    rng = random.Random(1)
    blocks = [
        {"start": start, "end": end, "tag": rng.choice(["", "p", "h2", "td"]), "bold": rng.random() < 0.5}
        | {"font_size": rng.choice([0, 8, 10, 10, 14]), "bbox": [rng.choice([50, 80, 200]), 40 * i, 500, 40 * i + 9]}
        for i, (start, end) in enumerate(lines[:-2])
    ]
    golden = []
    for own, own_blocks in [(odd, blocks), (odd, []), (PAGES[1].text, [])]:
        found = pieces.split(own)
        cues = np.array(pieces.cues(own, found, own_blocks, []))
        slots = pieces.token_slots(tokenizer, own, found)
        feed = {"input_ids": slots[:, :12], "layout_ids": slots[:, 12:], "cue_ids": cues}
        page = {"document_id": "d", "page_number": 1, "text": own, "blocks": own_blocks}
        rows = {"texts": [pieces.abridged(own[piece.start : piece.end]) for piece in found]}
        golden.append(
            {"page": page} | rows | {name.split("_")[0]: value.ravel().tolist() for name, value in feed.items()}
        )
    return golden


if __name__ == "__main__":
    (ROOT / "testdata/golden/pieces.json").write_text(json.dumps(golden_pieces()) + "\n")
    (ROOT / "testdata/golden/tokens.json").write_text(json.dumps(golden_tokens()) + "\n")
    export_roberta(small_roberta_tokenizer(), ROOT / "testdata/roberta", "BIOE")
