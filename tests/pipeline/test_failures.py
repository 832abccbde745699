"""Real build processes that fail: published versions stay whole, and the next build works."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wordkin
from wordkin.store import catalog
from wordkin.store.model import verify

SCRIPT = Path(__file__).parents[2] / "scripts" / "build_space.py"
STAGES = ["read", "vocabulary", "terms", "count", "weigh", "reduce", "refine", "index"]
STAGES += ["relations", "publish"]

# One process pays for the imports, and forks a build to be killed at each moment in turn.
KILLED_BUILDS = """
import os, signal, sys
import wordkin
from wordkin.pipeline.runtime.progress import Progress
from wordkin.store import catalog

corpus, models, *moments = sys.argv[1:]
die = lambda *_: os.kill(os.getpid(), signal.SIGKILL)

class Doomed(Progress):
    def show_start(self, stage):
        if stage == moment:
            die()

wordkin.build(corpus, "m", models, dim=4)
print(flush=True)
for moment in moments:
    input()
    if not os.fork():
        if moment == "switch":
            catalog.make_current = die
        wordkin.build(corpus, "m", models, dim=4, progress=Doomed())
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def start(corpus, models, *flags, **options):
    command = [sys.executable, SCRIPT, corpus, "--name", "m", "--models", models, *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, **pipes, **options)


def leftovers(models):
    return list((models / "m").glob(".*"))


def assert_whole(models, current):
    assert catalog.current(models, "m") == current
    for version in catalog.versions(models, "m"):
        verify(models / "m" / version)


def test_a_kill_at_every_stage(corpus, tmp_path):
    moments = [*STAGES, "switch"]
    command = [sys.executable, "-c", KILLED_BUILDS, corpus, tmp_path, *moments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as builds:
        builds.stdout.readline()
        current = catalog.current(tmp_path, "m")
        for _ in moments:
            builds.stdin.write(b"\n")
            builds.stdin.flush()
            assert int(builds.stdout.readline()) == -signal.SIGKILL
            assert_whole(tmp_path, current)
            assert 1 <= len(leftovers(tmp_path)) <= 2  # each clears those of the one before
    assert_whole(tmp_path, wordkin.build(corpus, "m", tmp_path, dim=4).stored.version)
    assert not leftovers(tmp_path)


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_clears_up(corpus, tmp_path, interrupt):
    current = wordkin.build(corpus, "m", tmp_path, dim=4).stored.version
    # A shell's background job ignores SIGINT, and so would the build that it starts.
    with start("-", tmp_path, preexec_fn=lambda: signal.signal(interrupt, signal.SIG_DFL)) as build:
        build.stdin.write(corpus.read_text() * 10)  # returns once the build has begun to read
        assert leftovers(tmp_path)
        build.send_signal(interrupt)
        build.wait(60)
        assert "Traceback" not in build.communicate()[1]
    assert build.returncode == 128 + interrupt
    assert_whole(tmp_path, current)
    assert not leftovers(tmp_path)


def test_a_write_that_fails_as_on_a_full_disk(corpus, tmp_path):
    current = wordkin.build(corpus, "m", tmp_path).stored.version

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    with start(corpus, tmp_path, preexec_fn=limit_files) as build:
        (message,) = build.communicate()[1].splitlines()
    assert build.returncode == 1
    assert "Nothing was published. Check free space" in message
    assert_whole(tmp_path, current)
    assert not leftovers(tmp_path)


def test_two_builds_at_once_both_publish(corpus, tmp_path):
    with start("-", tmp_path, "--dim", "4") as slow:
        slow.stdin.write(corpus.read_text() * 10)
        wordkin.build(corpus, "m", tmp_path, dim=4)
        summary, log = slow.communicate()
    assert slow.returncode == 0
    _, last = catalog.versions(tmp_path, "m")
    assert_whole(tmp_path, last)
    assert f"m@{last}" in summary and "wordkin serve --models" in summary
    assert [line.split()[0] for line in log.splitlines()] == STAGES


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a b c", {}, r"c\.txt, no word occurs 5 times.*--min-count"),
        ("... !", {}, r"c\.txt holds no words"),
        ("a\nb\n", {"min_count": 1}, "No word has a context"),
    ],
)
def test_a_corpus_with_nothing_to_learn_publishes_nothing(tmp_path, text, options, message):
    (tmp_path / "c.txt").write_text(text)
    with pytest.raises(wordkin.InputError, match=message):
        wordkin.build(tmp_path / "c.txt", "m", tmp_path / "models", **options)
    assert not list((tmp_path / "models").iterdir())


def test_a_manifest_holds_no_path(space, corpus):
    assert str(corpus.parents[1]) not in space.manifest.model_dump_json()
