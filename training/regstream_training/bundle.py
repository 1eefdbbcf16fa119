"""Writes a bundle: the folder that regstream loads. docs/bundles.md describes it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from . import words
from .boundaries import Floats
from .builder import OUTPUT
from .calibrate import Calibration
from .decode import Network
from .evaluate import Finder
from .graph import INPUTS, Fp16Graph, Int8Graph, share_weights
from .model import TokenModel
from .spec import Spec
from .text import LAYOUT_SCHEME
from .windows import Inputs

CPU_GRAPH, CUDA_GRAPH, WORDS = "model.onnx", "model.fp16.onnx", "words.bin"


def files(model: TokenModel, finder: Finder) -> dict[str, bytes]:
    cpu = Int8Graph(model.encoder, thinned=True).build(model).SerializeToString()
    cuda = Fp16Graph(model.encoder).build(model)
    share_weights(cuda, cpu, CPU_GRAPH)
    graphs = {CPU_GRAPH: cpu, CUDA_GRAPH: cuda.SerializeToString()}
    return graphs | {"tokenizer.json": finder.tokenizer.to_str().encode(), WORDS: finder.words.to_bytes()}


def write(folder: Path, files: dict[str, bytes], spec: Spec, calibration: Calibration, language: str) -> None:
    manifest = {
        **({} if language == "any" else {"language": language}),
        "graphs": {"cpu": CPU_GRAPH, "cuda": CUDA_GRAPH, "cpu_fused": True},
        "inputs": INPUTS,
        "output": OUTPUT,
        "layout": LAYOUT_SCHEME,
        "window": spec.window,
        "overlap": spec.overlap,
        "pad_id": spec.pad_id,
        "cut_at": "lines",
        "ignore_o_threshold": spec.ignore_o_threshold,
        "min_snippet_length": spec.min_snippet_length,
        "words": {"file": WORDS, "features": words.SCHEME},
        "calibration": asdict(calibration),
        "heads": [{"name": name, "classes": classes} for name, classes in spec.heads.items()],
        "labels": [label._asdict() for label in spec.labels],
    }
    save(folder, files, manifest)


def save(folder: Path, files: dict[str, bytes], fields: Mapping[str, object]) -> None:
    """Write the files, and a manifest of the fields and the files' checksums."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = {"format": 1, "name": folder.resolve().name, **fields, "sha256": sums}
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


def onnx_network(graph: bytes) -> Network:
    """One of a bundle's graphs on the CPU, a window at a time."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    taken = {node.name for node in session.get_inputs()}

    def network(window: Inputs) -> Floats:
        # A bundle that skims also takes the sizes of its groups. Here it reads each token alone.
        rows = {INPUTS[name]: row for name, row in window._asdict().items()} | {"group_sizes": window.mask}
        feed = {name: np.array([rows[name]], np.int64) for name in taken}
        logits: Floats = session.run([OUTPUT], feed)[0][0]
        return logits

    return network
