"""Reads a bundle's weights back into a model that can be trained further. It undoes graph.py."""

import hashlib
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from .bundle import CPU_GRAPH, WORDS
from .calibrate import Calibration
from .evaluate import Finder
from .lines import Lines
from .model import TokenModel
from .pages import InputError, Label
from .spec import LABEL_HEADS, Spec
from .text import LAYOUT_SCHEME, for_pages
from .words import Words


class Stored:
    """A bundle that this package wrote."""

    def __init__(self, folder: Path) -> None:
        try:
            manifest = json.loads((folder / "manifest.json").read_text())
            if manifest["layout"] != LAYOUT_SCHEME:
                raise ValueError(f"its layout input is not {LAYOUT_SCHEME}")
            self.graph = (folder / CPU_GRAPH).read_bytes()
            if hashlib.sha256(self.graph).hexdigest() != manifest["sha256"][CPU_GRAPH]:
                raise ValueError(f"{CPU_GRAPH} is damaged")
            graph = onnx.load_from_string(self.graph).graph
            self.tokenizer = for_pages(Tokenizer.from_file(str(folder / "tokenizer.json")))
            first, last = self.tokenizer.encode("").ids
            heads = {head["name"]: head["classes"] for head in manifest["heads"]}
            labels = [Label(**label) for label in manifest["labels"]]
            window, overlap = manifest["window"], manifest["overlap"]
            self.spec = Spec(heads, labels, window, overlap, first, last, manifest["pad_id"])
            self.attention_heads = next(a.i for node in graph.node for a in node.attribute if a.name == "num_heads")
            words = (folder / WORDS).read_bytes() if "words" in manifest else b""
            self.words = Words.from_bytes(words, len(self.spec.classes(LABEL_HEADS)))
            self.language = manifest.get("language", "any")
            self.calibration = Calibration(**manifest.get("calibration", {}))
        except (OSError, ValueError, KeyError, StopIteration) as error:
            raise InputError(f"{folder} is not a bundle that can be trained further: {error}") from error
        self.arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def __getitem__(self, name: str) -> torch.Tensor:
        return torch.from_numpy(self.arrays[name].astype(np.float32) * self.arrays.get(f"{name}.scales", np.float32(1)))

    def finder(self) -> Finder:
        return Finder(self.tokenizer, self.spec, self.words, self.calibration.rules())

    def model(self, spec: Spec) -> TokenModel:
        """A class that the bundle knows keeps its weights, and a new one starts from nothing."""
        model = TokenModel(self._encoder(), spec)
        rows = {key: i for i, key in enumerate(self.spec.classes())}
        weights, biases = self["heads"].T, self["heads.bias"]
        with torch.no_grad():
            model.layout.copy_(torch.linalg.pinv(model.features) @ self["layout"])
            if "lines.W" in self.arrays:
                self._load_lines(model.lines)
            for i, key in enumerate(spec.classes()):
                if key in rows:
                    model.heads.weight[i], model.heads.bias[i] = weights[rows[key]], biases[rows[key]]
        return model

    def _load_lines(self, lines: Lines) -> None:
        lines.summary.load_state_dict({"weight": self["lines.summary"].T, "bias": self["lines.summary.bias"]})
        lines.load_lstm_weights(self["lines.W"], self["lines.R"], self["lines.B"])
        lines.back.load_state_dict({"weight": self["lines.back"].T})

    def words_for(self, spec: Spec) -> Words:
        """A class that the bundle doesn't know starts from nothing."""
        known = {key: i for i, key in enumerate(self.spec.classes(LABEL_HEADS))}
        weights = np.pad(self.words.weights, ((0, 0), (0, 1)))[:, [known.get(k, -1) for k in spec.classes(LABEL_HEADS)]]
        return Words(self.words.keys, self.words.rarities, weights)

    def _encoder(self) -> BertModel:
        vocabulary, hidden = self.arrays["words"].shape
        config = BertConfig()
        config.update(
            {
                "vocab_size": vocabulary,
                "hidden_size": hidden,
                "num_hidden_layers": sum(name.endswith(".qkv") for name in self.arrays),
                "num_attention_heads": self.attention_heads,
                "intermediate_size": len(self.arrays["layer0.up.bias"]),
                "max_position_embeddings": len(self.arrays["positions"]),
                "attention_probs_dropout_prob": 0.0,
            }
        )
        state = {
            "embeddings.word_embeddings.weight": self["words"],
            "embeddings.position_embeddings.weight": self["positions"],
            "embeddings.token_type_embeddings.weight": torch.zeros(config.type_vocab_size, hidden),
            "embeddings.LayerNorm.weight": self["norm.weight"],
            "embeddings.LayerNorm.bias": self["norm.bias"],
        }
        for i in range(config.num_hidden_layers):
            state |= {f"encoder.layer.{i}.{key}": value for key, value in self._layer(f"layer{i}").items()}
        encoder = BertModel(config, add_pooling_layer=False)
        encoder.load_state_dict(state)
        return encoder

    def _layer(self, name: str) -> dict[str, torch.Tensor]:
        state = {"intermediate.dense.weight": self[f"{name}.up"].T, "intermediate.dense.bias": self[f"{name}.up.bias"]}
        weights, biases = self[f"{name}.qkv"].T.chunk(3), self[f"{name}.qkv.bias"].chunk(3)
        for part, weight, bias in zip(("query", "key", "value"), weights, biases, strict=True):
            state |= {f"attention.self.{part}.weight": weight, f"attention.self.{part}.bias": bias}
        for ours, theirs in (("mix", "attention.output"), ("down", "output")):
            state[f"{theirs}.dense.weight"] = self[f"{name}.{ours}"].T
            state[f"{theirs}.dense.bias"] = self[f"{name}.{ours}.bias"]
            state[f"{theirs}.LayerNorm.weight"] = self[f"{name}.{ours}.scale"]
            state[f"{theirs}.LayerNorm.bias"] = self[f"{name}.{ours}.shift"]
        return state
