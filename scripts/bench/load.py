"""Load from wrk."""

import re
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from signal import SIGINT
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from listening import Listening

_SCRIPT = """
local paths, at = {}, 0
for line in io.lines("%s") do paths[#paths + 1] = line end
request = function()
  at = at %% #paths + 1
  return wrk.format("GET", paths[at])
end
done = function(run, latency)
  local e = run.errors
  print(string.format("RESULT %%d %%d %%d %%d", run.requests,
    e.connect + e.read + e.write + e.status + e.timeout, run.duration, latency:percentile(99)))
end
"""


class Outcome(NamedTuple):
    requests: int
    failed: int
    seconds: float
    p99_ms: float


def every_word(words: list[str]) -> list[str]:
    shuffled = np.random.default_rng(0).permutation(len(words))
    return [f"/similar?word={quote(words[i], safe='')}" for i in shuffled]


class Load:
    """Asks for the paths in turn, from now until its seconds are over."""

    def __init__(self, server: Listening, paths: Iterable[str], seconds: int, connections: int):
        self._folder = tempfile.TemporaryDirectory()
        listed, script = (Path(self._folder.name, name) for name in ("paths", "load.lua"))
        listed.write_text("\n".join(paths))
        script.write_text(_SCRIPT % listed)
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30s", "-s", script]
        self._wrk = subprocess.Popen(
            ["wrk", *options, server.url], stdout=subprocess.PIPE, text=True
        )

    def stop(self) -> None:
        self._wrk.send_signal(SIGINT)

    def outcome(self) -> Outcome:
        with self._folder:
            report = re.search(r"RESULT (.*)", self._wrk.communicate()[0])[1]
        requests, failed, microseconds, p99 = map(int, report.split())
        return Outcome(requests, failed, microseconds / 1e6, p99 / 1000)
