"""What the benchmarks share: the cost of a command, the cache of trained rivals, and tables."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

import wordkin
from wordkin.space import Space
from wordkin.text.tokenizer import Tokenizer


class Cost(NamedTuple):
    seconds: float
    peak_gb: float  # resident memory, mapped files included, summed over the process tree
    written_gb: float = 0  # by the first process, whether or not it reached the disk


class Built(NamedTuple):
    space: Space
    cost: Cost
    stages: dict[str, tuple[float, float, float]]  # seconds, peak memory and peak disk in GB


def run(
    *command: object, log: IO[str] | None = None, watch: Callable[[float], None] = lambda gb: None
) -> Cost:
    started, peak, written = time.perf_counter(), 0.0, 0.0
    process = psutil.Popen([str(part) for part in command], stdout=log, stderr=log)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            family = [process, *process.children(recursive=True)]
            resident = sum(member.memory_info().rss for member in family) / 1e9
            peak = max(peak, resident)
            watch(resident)
            if psutil.LINUX:
                written = process.io_counters().write_chars / 1e9
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - started, peak, written)


def publish(models: Path, name: str, *arguments: object) -> Built:
    """Run a wordkin command that publishes `name`, and follow its stages in its log."""
    models.mkdir(parents=True, exist_ok=True)
    empty, samples = shutil.disk_usage(models).used, list[tuple[int, float, float]]()
    with tempfile.NamedTemporaryFile("a") as log:
        written = Path(log.name).read_text

        def watch(resident: float) -> None:
            ended = len(re.findall(r"^\w+ +[\d.]+ s$", written(), re.M))
            samples.append((ended, resident, (shutil.disk_usage(models).used - empty) / 1e9))

        command = (sys.executable, "-m", "wordkin", *arguments, "--models", models)
        try:
            cost = run(*command, log=log, watch=watch)
        except subprocess.CalledProcessError:
            sys.exit(written())
    space, stages = wordkin.load(name, models), {}
    for number, (stage, seconds) in enumerate(space.manifest.timings.items()):
        _, memory, disk = zip(*[s for s in samples if s[0] == number] or [(0, 0, 0)], strict=True)
        stages[stage] = (seconds, max(memory), max(disk))
    return Built(space, cost, stages)


def build(models: Path, name: str, *arguments: object) -> Built:
    """With the minimum count that the rivals have."""
    return publish(models, name, "build", *arguments, "--name", name, "--min-count", 10)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [heads, ["---"] * len(heads), *rows]:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|")
    print(flush=True)


def tokenised(corpus: Path, work: Path) -> Path:
    """The corpus as wordkin tokenises it. Rivals get this for free, outside their time."""
    path = work / f"{corpus.stem}.tokens"
    if not path.with_suffix(".size").exists():
        tokenizer, counts = Tokenizer(), Counter[str]()
        with corpus.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as output:
            for words in filter(None, map(tokenizer.words, lines)):
                counts.update(words)
                print(*words, file=output)
        path.with_suffix(".size").write_text(str(sum(n >= 10 for n in counts.values())))
    return path


def rival(name: str, corpus: Path, work: Path) -> tuple[Path, Cost]:
    """A rival's vectors and what they cost. Delete its JSON file in `work` to train it again."""
    vectors = work / f"{corpus.stem}-{name}.bin"
    record = vectors.with_suffix(".json")
    if not record.exists():
        script = Path(__file__).with_name("rivals.py")
        cost = run(sys.executable, script, name, tokenised(corpus, work), vectors)
        record.write_text(json.dumps(cost._asdict()))
    return vectors, Cost(**json.loads(record.read_text()))
