"""Time `regstream publish` on a PDF beside pdftotext, and on ten copies of it joined. It needs poppler-utils."""

import argparse
import contextlib
import json
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path

BINARY = Path(__file__).parent.parent / "bin" / "regstream"


def measure(*command: object) -> tuple[float, float]:
    """Give the seconds taken, and the sum of the peak megabytes of the process and its PDF workers."""
    peaks, start = {}, time.monotonic()
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError):  # One of them has just ended.
                children = [path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/children")]
                for pid in [str(process.pid), *" ".join(children).split()]:
                    if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                        peaks[pid] = int(peak[1]) * 1024 / 1e6
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.monotonic() - start, sum(peaks.values())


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
            baseline = measure("pdftotext", pdf, f"{folder}/text")[0]
            (once, memory), (ten, ten_memory) = measure(*publish, pdf), measure(*publish, joined)
        finally:
            broker.terminate()
    figures = {"seconds": once, "times pdftotext": once / baseline, "MB": memory}
    figures |= {"ten copies, times one": ten / once, "ten copies, MB": ten_memory}
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
