"""Time `regstream publish` on a PDF beside pdftotext, and on ten copies of it joined. It needs poppler-utils."""

import argparse
import contextlib
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BINARY = Path(__file__).parent.parent / "bin" / "regstream"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: object) -> Cost:
    """Add up the CPU time and the peak memory of a process and its PDF workers."""
    peaks, ticks, start = {}, {}, time.monotonic()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError):  # One of them has just ended.
                children = [path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/children")]
                for pid in [str(process.pid), *" ".join(children).split()]:
                    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
                    ticks[pid] = int(fields[11]) + int(fields[12])  # in the program, and in the kernel
                    if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                        peaks[pid] = int(peak[1]) * 1024 / 1e6
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return Cost(time.monotonic() - start, sum(ticks.values()) / os.sysconf("SC_CLK_TCK"), sum(peaks.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path)
    pdf = parser.parse_args().pdf
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen([BINARY, "broker", "--listen", address]) as broker:
        try:
            publish, joined = (BINARY, "publish", "--brokers", address, "--id", "bench"), f"{folder}/ten.pdf"
            measure("pdfunite", *[pdf] * 10, joined)
            measure(*publish, pdf)  # The first run may have to compile PDFium.
            baseline = measure("pdftotext", pdf, f"{folder}/text")
            once, ten = measure(*publish, pdf), measure(*publish, joined)
        finally:
            broker.terminate()
    figures = {
        "seconds": once.seconds,
        "times pdftotext": once.seconds / baseline.seconds,
        "CPU seconds": once.cpu_seconds,
        "CPU times pdftotext": once.cpu_seconds / baseline.cpu_seconds,
        "MB": once.megabytes,
        "ten copies, times one": ten.seconds / once.seconds,
        "ten copies, CPU times one": ten.cpu_seconds / once.cpu_seconds,
        "ten copies, MB": ten.megabytes,
    }
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
