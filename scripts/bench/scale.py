"""Builds under a memory budget, of growing corpora, on Dask, by update, and of a million words.

    python scripts/bench scale budget --models DIR --corpus wiki-40m.txt
    python scripts/bench scale growth --models DIR
    python scripts/bench scale cluster --models DIR --corpus wiki-40m.txt
    python scripts/bench scale update --models DIR --corpus wiki-40m.txt --more wiki-5m.txt --data DIR
    python scripts/bench scale vocabulary --models DIR

`vocabulary` leaves a model named generated, for serving.py.
"""  # noqa: E501

import argparse
import resource
import shutil
from pathlib import Path

import psutil

import generated
import measure
import quality
from wordkin.space import Space

RAW_COUNTS = ("vocabulary", "window_counts", "adjacent_counts")


def budget(given: argparse.Namespace) -> None:
    free = measure.build(given.models, "unbounded", given.corpus)
    bounded = measure.build(given.models, "bounded", given.corpus, "--memory", given.memory)
    print_stages({"no budget": free, f"--memory {given.memory}": bounded})
    same = free.space.manifest.parts == bounded.space.manifest.parts
    print(f"Every file is the same: {same}.")


def growth(given: argparse.Namespace) -> None:
    corpus, builds, rows = given.models / "generated.txt", {}, []
    given.models.mkdir(parents=True, exist_ok=True)
    for millions in given.millions:
        generated.write_corpus(corpus, millions * 10**6)
        options = ("--recipe", given.recipe, "--memory", given.memory)
        built = builds[f"{millions}M"] = measure.build(given.models, "growth", corpus, *options)
        manifest, cells = built.space.manifest, int(built.space.stored.window_counts.indptr[-1])
        figures = (manifest.corpus.tokens, manifest.corpus.types, manifest.words, cells)
        nanoseconds = 1e9 * built.cost.seconds / (manifest.corpus.tokens + cells)
        rows.append(
            [*(f"{n:,}" for n in figures), f"{manifest.size / 1e9:.2f}", f"{nanoseconds:.0f}"]
        )
        shutil.rmtree(given.models / "growth")
        corpus.unlink()
    heads = ["tokens", "types", "words", "non-zeros", "model, GB", "ns a token or non-zero"]
    measure.print_table(heads, rows)
    print_stages(builds)


def cluster(given: argparse.Namespace) -> None:
    from distributed import LocalCluster

    def client_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    builds, rows = {}, []
    for size in (1, 2):
        with LocalCluster(n_workers=size, threads_per_worker=1, dashboard_address=None) as dask:
            before, options = client_seconds(), ("--scheduler", dask.scheduler_address)
            options += ("--work-dir", given.models / "scratch")
            built = builds[size] = measure.build(given.models, "far", given.corpus, *options)
            client = client_seconds() - before
            workers = sum(sum(psutil.Process(w.pid).cpu_times()[:2]) for w in dask.workers.values())
        seconds = (f"{one:.0f}" for one in (built.cost.seconds, client, workers))
        rows.append([size, *seconds, f"{client / (client + workers):.0%}"])
    measure.print_table(
        ["workers", "seconds", "client's CPU", "workers' CPU", "client's share"], rows
    )
    print_stages({f"{size} workers": built for size, built in builds.items()})


def update(given: argparse.Namespace) -> None:
    measure.build(given.models, "updated", given.corpus, "--updatable")
    updated = measure.publish(given.models, "updated", "update", "updated", given.more)
    rebuilt = measure.build(given.models, "rebuilt", given.corpus, given.more)
    print_stages({"update": updated, "rebuild": rebuilt})
    tests, builds = quality.read_tests(given.data), {"update": updated, "rebuild": rebuilt}
    entrants = [quality.Entrant(name, b.space, b.cost.seconds) for name, b in builds.items()]
    rows = [quality.rows_of(entrant, *tests)[0] for entrant in entrants]
    measure.print_table(quality.SCORE_HEADS, rows)
    print(
        f"The update took {updated.cost.seconds / rebuilt.cost.seconds:.2f} of the rebuild's time.",
        f"Raw counts are equal: {raw_counts(updated.space) == raw_counts(rebuilt.space)}.",
        f"Mean cosine with the old vectors: {updated.space.manifest.updated_from.mean_cosine:.3f}.",
    )


def vocabulary(given: argparse.Namespace) -> None:
    file, rows = given.models / "generated.bin", []
    given.models.mkdir(parents=True, exist_ok=True)
    for words in (250_000, 500_000, 1_000_000):
        generated.write_vectors(file, words)
        built = measure.publish(given.models, "generated", "import", file, "--name", "generated")
        index = built.space.stored.index
        probed = f"{index.nprobe} of {index.nlist:,}"
        rows.append([f"{words:,}", f"{built.stages['index'][0]:.1f}", probed])
    file.unlink()
    measure.print_table(["words", "index and neighbours, seconds", "lists probed"], rows)


def raw_counts(space: Space) -> list[object]:
    return [space.manifest.parts[part] for part in RAW_COUNTS]


def print_stages(builds: dict[str, measure.Built]) -> None:
    columns = [
        {
            **built.stages,
            "whole": (*built.cost[:2], max(disk for _, _, disk in built.stages.values())),
        }
        for built in builds.values()
    ]
    rows = [
        [stage, *("{:.1f} / {:.2f} / {:.2f}".format(*column[stage]) for column in columns)]
        for stage in columns[0]
    ]
    measure.print_table(["seconds / memory GB / disk GB", *builds], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    trials, commands = parser.add_subparsers(required=True), {}
    for trial, paths in [
        (budget, ["corpus"]),
        (growth, []),
        (cluster, ["corpus"]),
        (update, ["corpus", "more", "data"]),
        (vocabulary, []),
    ]:
        command = commands[trial] = trials.add_parser(trial.__name__)
        command.set_defaults(trial=trial)
        for name in ("models", *paths):
            command.add_argument(f"--{name}", type=Path, required=True)
    commands[budget].add_argument("--memory", default="1.5GB")
    commands[growth].add_argument("--memory", default="4GB")
    commands[growth].add_argument("--recipe", default="default")
    commands[growth].add_argument("--millions", type=int, nargs="+", default=[4, 40, 400])
    given = parser.parse_args()
    given.trial(given)


if __name__ == "__main__":
    main()
