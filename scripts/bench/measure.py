"""Time and memory of a command, and the cache of trained rivals."""

import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wordkin.text.tokenizer import Tokenizer


class Cost(NamedTuple):
    seconds: float
    peak_gb: float  # resident memory, mapped files included, summed over the process tree


def run(*command: object) -> Cost:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - started, peak / 1e9)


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
