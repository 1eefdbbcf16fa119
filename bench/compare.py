"""Time regstream from Kafka to Kafka beside FRIDAY's set-up, on the same pages and cores.

python bench/compare.py PAGES.jsonl[.gz]
"""

import argparse
import gzip
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

BINARY = Path(__file__).resolve().parents[1] / "bin/regstream"
CORES = len(os.sched_getaffinity(0))


def friday(texts: list[str], every: int) -> float:
    """Pages a second of RoBERTa-base in PyTorch, on windows padded to 512 tokens that overlap by 256.

    Padded windows all cost the same, so it times those of every nth page and scales by the count for all pages.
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
        start = time.perf_counter()
        timed = sum(len(model(**windows(text)).logits.argmax(-1)) for text in texts[::every])
    return len(texts) / ((time.perf_counter() - start) * total / timed)


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


@contextmanager
def running(*args: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([BINARY, *args]) as process:
        try:
            yield process
        finally:
            process.terminate()


def await_metric(service: subprocess.Popen[bytes], address: str, name: str, least: float) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while service.poll() is None:
        try:
            with direct.open(f"http://{address}/metrics") as response:
                values = re.findall(rf"^(?:{name})\S* (\S+)$", response.read().decode(), re.MULTILINE)
            if values and sum(map(float, values)) >= least:
                return
        except OSError:
            pass  # It is not listening yet.
        time.sleep(0.1)
    sys.exit("the service stopped")


def regstream(path: Path, pages: int, rounds: int) -> tuple[float, float]:
    """Pages a second from the start of publishing to the last acknowledgement, and the service's peak memory in MB."""
    broker, http = free_address(), free_address()
    kafka = ("--brokers", broker, "--log-level=warn")
    with running("broker", "--listen", broker), running("run", "--http", http, "--device=cpu", *kafka) as service:
        await_metric(service, http, "regstream_consumer_lag", 0)
        start = time.perf_counter()
        subprocess.run([BINARY, "publish", *kafka, *[path] * rounds], check=True)
        await_metric(service, http, "regstream_pages_total|regstream_dead_letters_total", pages * rounds)
        seconds = time.perf_counter() - start
        peak = Path(f"/proc/{service.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return pages * rounds / seconds, int(peak) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    path = parser.parse_args().pages
    if not path.is_file():
        parser.error(f"{path} does not exist: give a file of pages, as in `make bench PAGES=pages.jsonl`")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        texts = [json.loads(line)["text"] for line in lines if line.strip()]

    ours, memory = regstream(path, len(texts), rounds=max(1, 1200 // len(texts)))
    theirs = friday(texts, every=max(1, len(texts) // 30))
    print(f"\n{len(texts)} pages of {path.name}, on {CORES} cores")
    print(f"FRIDAY's set-up (PyTorch, RoBERTa-base)  {theirs:7.2f} pages/s")
    print(f"regstream, Kafka to Kafka                {ours:7.2f} pages/s   peak memory {memory:.0f} MB")
    print(f"ratio                                    {ours / theirs:7.1f}")


if __name__ == "__main__":
    main()
