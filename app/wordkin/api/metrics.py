"""Prometheus metrics. Workers share them through the files in PROMETHEUS_MULTIPROC_DIR."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

WORDS = "wordkin.words"  # where a request's scope holds (words asked, words unknown)
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        # `labels` takes a lock and checks its arguments each time, and label values are few.
        self._requests = cache(
            self._counter("requests", "Requests.", "route", "method", "status").labels
        )
        self._words = cache(self._counter("words", "Words asked about.", "route").labels)
        self._unknown = cache(self._counter("unknown_words", "Words not known.", "route").labels)
        self._reloads = self._counter("reloads", "Versions loaded or refused.", "model", "outcome")
        self._latency = cache(
            Histogram(
                "wordkin_request_seconds",
                "Time taken to answer.",
                ["route", "method"],
                buckets=_SECONDS,
                registry=self._registry,
            ).labels
        )

    def count_request(self, route: str, method: str, status: int, seconds: float) -> None:
        self._requests(route, method, status).inc()
        self._latency(route, method).observe(seconds)

    def count_words(self, route: str, asked: int, unknown: int) -> None:
        self._words(route).inc(asked)
        unknown_words = self._unknown(route)  # shows the series, at zero
        if unknown:
            unknown_words.inc(unknown)

    def expect_reloads(self, model: str) -> None:
        """Show the series at zero, since Prometheus sees no rise in one that begins at 1."""
        for outcome in ("loaded", "refused"):
            self._reloads.labels(model, outcome)

    def count_reload(self, model: str, outcome: str) -> None:
        self._reloads.labels(model, outcome).inc()

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        every_worker = CollectorRegistry()
        MultiProcessCollector(every_worker)  # type: ignore[no-untyped-call]
        return generate_latest(every_worker)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"wordkin_{name}", meaning, labels, registry=self._registry)
