"""Time regstream beside FRIDAY's set-up, a Python service and ONNX Runtime alone, on the same pages and cores.

python bench/compare.py PAGES.jsonl[.gz]
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import torch
from baseline import Model
from transformers import AutoModelForTokenClassification, AutoTokenizer

from regstream_training.text import tokenize
from regstream_training.windows import cut

BINARY = Path(__file__).resolve().parents[1] / "bin/regstream"
CORES = len(os.sched_getaffinity(0))


def friday(texts: list[str], every: int) -> tuple[float, float]:
    """A page's seconds, and those of the CPU, for RoBERTa-base in PyTorch, on padded windows of 512.

    Those all cost the same, so it times those of every nth page and scales by the count for all pages.
    The head is untrained, which changes no timing, and post-processing is left out, in FRIDAY's favour.
    """
    torch.set_num_threads(CORES)
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModelForTokenClassification.from_pretrained("FacebookAI/roberta-base", num_labels=4).eval()

    def windows(text: str) -> dict[str, torch.Tensor]:
        options = {"max_length": 512, "stride": 256, "truncation": True, "padding": "max_length"}
        encoded = tokenizer(text, return_overflowing_tokens=True, return_tensors="pt", **options)
        return {name: encoded[name] for name in ("input_ids", "attention_mask")}

    total = sum(len(windows(text)["input_ids"]) for text in texts)
    with torch.inference_mode():
        model(**windows(texts[0]))
        start, cpu = time.perf_counter(), time.process_time()
        timed = sum(len(model(**windows(text)).logits.argmax(-1)) for text in texts[::every])
    scale = total / timed / len(texts)
    return (time.perf_counter() - start) * scale, (time.process_time() - cpu) * scale


def runtime_alone(texts: list[str]) -> tuple[float, float]:
    """The same for our bundle in ONNX Runtime, a window to a core, with the windows made beforehand."""
    model = Model()
    pages = (cut(tokenize(model.tokenizer, text), model.spec, model.spec.overlap) for text in texts)
    windows = [model.feed(inputs) for page in pages for _, inputs in page]
    model.session.run(None, windows[0])
    with ThreadPoolExecutor(CORES) as pool:
        began, cpu = time.perf_counter(), time.process_time()
        for _ in pool.map(lambda window: len(model.session.run(None, window)), windows):
            pass
        return (time.perf_counter() - began) / len(texts), (time.process_time() - cpu) / len(texts)


def service(path: Path, *args: str) -> list[dict[str, Any]]:
    command = [str(BINARY), "bench", "--json", "--device=cpu", "--log-level=warn", *args, str(path)]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def one_page(texts: list[str]) -> float:
    """The median of five runs, on the page of median length."""
    page = json.dumps({"document_id": "a", "page_number": 1, "text": sorted(texts, key=len)[len(texts) // 2]}).encode()
    run = partial(subprocess.run, [BINARY, "extract", "--device=cpu", "-"], input=page, capture_output=True, check=True)
    return sorted(timeit.repeat(run, number=1, repeat=5))[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    path = parser.parse_args().pages
    if not path.is_file():
        parser.error(f"{path} does not exist: give a file of pages, as in `make bench PAGES=pages.jsonl`")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        texts = [json.loads(line)["text"] for line in lines if line.strip()]

    def alone(seconds: float, cpu: float) -> dict[str, Any]:
        return {"pages_per_second": 1 / seconds, "cpu_ms_per_page": 1000 * cpu}

    baseline = f"--service={sys.executable} {Path(__file__).with_name('baseline.py')}"
    rows = {
        "(a) FRIDAY's set-up": alone(*friday(texts, every=max(1, len(texts) // 15))),
        "(b) Python, a process a core": service(path, baseline, f"--processes={min(CORES, 6)}")[0],
        "(c) ONNX Runtime alone": alone(*runtime_alone(texts)),
    }
    rows["(d) annotators off"], rows["(d) annotators on"] = service(path)
    for row in service(path, "--suite=processes", "--workers=1"):
        rows[f"(d) on, {row['name']}"] = row
    both_tiers = service(path, "--suite=versions")[0]

    print(f"\n{len(texts)} pages of {path.name}, on {CORES} cores. Times are in ms; latencies are p50/p99.\n")
    print(f"{'':29}pages/s   CPU/page   times (a)   peak MB     trickle    80% load   idle %")
    for name, row in rows.items():
        ratio = rows["(a) FRIDAY's set-up"]["cpu_ms_per_page"] / row["cpu_ms_per_page"]
        print(f"{name:29}{row['pages_per_second']:7.2f}{row['cpu_ms_per_page']:11.1f}{ratio:12.1f}", end="")
        if "peak_mb" in row:
            print(f"{row['peak_mb']:10.0f}", end="")
        if row.get("suite") == "speed":
            latencies = (
                f"{row[load]['p50_ms']:.0f}/{row[load]['p99_ms']:.0f}" for load in ("trickle", "at_80_percent")
            )
            print("", *(f"{text:>11}" for text in latencies), end="")
            print(f"{row['idle_percent_of_a_core']:9.1f}", end="")
        print()
    cpu = dict(zip(("a", "b", "c", "off", "on"), (row["cpu_ms_per_page"] for row in rows.values()), strict=False))
    print(f"\nPer CPU-second, (d) off does {cpu['b'] / cpu['off']:.2f} of (b) and {cpu['c'] / cpu['off']:.2f} of (c).")
    print(f"The annotators cost {cpu['on'] / cpu['off']:.2f} times that.")
    new = both_tiers["new_version"]
    print(f"A new version of {new['pages']} pages, of which {new['changed_pages']} differ,", end=" ")
    print(f"costs {new['second_cpu_ms'] / new['first_cpu_ms']:.2f} of the first, in {both_tiers['peak_mb']:.0f} MB.")
    print(f"extract takes {one_page(texts):.2f} s on one page.")
    for name, row in rows.items():
        if row.get("stage_ms"):
            print(f"\n{name}: a lone page takes {row['trickle']['mean_ms']:.1f} on average,", end=" ")
            print(f"and {row['trickle_cpu_ms_per_page']:.1f} of CPU")
            beside = row["beside_a_long_document"]
            print(f"  beside {beside['pages']} pages, which take {beside['document_ms']:.0f}: {beside['page_ms']:.0f}")
            print("  " + ", ".join(f"{stage} {ms:.2f}" for stage, ms in row["stage_ms"].items()))


if __name__ == "__main__":
    main()
