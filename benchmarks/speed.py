"""Whole-process time and peak memory, beside the peers. Linux and macOS.

python benchmarks/speed.py DATA

DATA holds speed_10k.jsonl and speed_100k.jsonl. The peers are installed in a venv of their own.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
PEERS = ["bertopic==0.17.4", "turftopic==0.28.0", "evoc==0.3.2", "torch==2.16.0"]
TOOLS = ["Polytheme", "Turftopic", "EVoC", "BERTopic"]
VENV = HERE.parent / ".venv-peers"


def install_peers(folder: Path) -> Path:
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python


def run(command: list) -> tuple[float, float]:
    """Return a process's wall-clock seconds and peak megabytes."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--sizes", type=int, nargs="*", default=[1_000, 10_000])
    options.add_argument("--documents", nargs="*", default=[], help="sets for `documents`")
    options.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    options.add_argument("--runs", type=int, default=3)
    options.add_argument("--peers", type=Path, default=VENV)
    args = options.parse_args()
    python = install_peers(args.peers) if args.tools != TOOLS[:1] else None
    commands = {tool: [python, HERE / "peers.py", tool] for tool in args.tools}
    commands["Polytheme"] = [sys.executable, "-m", "polytheme", "themes"]
    with tempfile.TemporaryDirectory() as scratch:

        def first_rows(size: int) -> Path:
            source = args.data / f"speed_{10 if size <= 10_000 else 100}k.jsonl"
            path = Path(scratch, f"{size}.jsonl")
            path.write_bytes(b"\n".join(source.read_bytes().splitlines()[:size]))
            return path

        for command in commands.values():
            run([*command, first_rows(500)])  # fills the caches, and is not timed
        print("| texts | tool | seconds | against Polytheme | peak MB |\n|---|---|---|---|---|")
        cases = {f"{size:,}": ("themes", first_rows(size)) for size in args.sizes}
        cases |= {name: ("documents", args.data / f"{name}.jsonl") for name in args.documents}
        for name, (task, path) in cases.items():
            commands["Polytheme"][-1] = task
            rounds = [{t: run([*c, path]) for t, c in commands.items()} for _ in range(args.runs)]
            seconds = {tool: median(r[tool][0] for r in rounds) for tool in commands}
            for tool, elapsed in seconds.items():
                ratio, peak = elapsed / seconds["Polytheme"], max(r[tool][1] for r in rounds)
                print(
                    f"| {name} | {tool} | {elapsed:.1f} | {ratio:.1f}x | {peak:,.0f} |", flush=True
                )


if __name__ == "__main__":
    main()
