"""Slow and plain versions of what the pipeline computes."""

from collections import Counter

from scipy import sparse


def window_counts(lines, vocabulary, size, shape="flat", direction="symmetric"):
    counts = Counter()
    for line in lines:
        for i, word in enumerate(line):
            for j in range(max(i - size, 0), min(i + size + 1, len(line))):
                side, distance = "left" if j < i else "right", abs(i - j)
                if i == j or not {word, line[j]} <= vocabulary:
                    continue
                if direction in ("left", "right") and direction != side:
                    continue
                prefix = {"both": f"{side}/", "positional": f"{j - i:+}/"}.get(direction, "")
                weight = {"flat": 1, "ramp": size - distance + 1, "harmonic": 1 / distance}[shape]
                counts[word, prefix + line[j]] += weight
    return dict(counts)


def cells(space, part="weighted"):
    """A sparse part as {(word, context): value}."""
    stored = getattr(space.stored, part)
    return {
        (word, stored.contexts[column]): value
        for number, word in enumerate(space.entries)
        for column, value in zip(*(array.tolist() for array in stored.row(number)), strict=True)
    }


def weighted_matrix(space):
    part = space.stored.weighted
    shape = (len(space.entries), len(part.contexts))
    return sparse.csr_array((part.data, part.indices, part.indptr), shape).toarray().astype(float)


def count_matrix(space, part="window_counts"):
    stored = getattr(space.stored, part)
    rows = stored.rows(slice(0, len(space.entries)))
    shape = (len(space.entries), len(stored.contexts))
    return sparse.csr_array((rows.data, rows.indices, rows.indptr), shape).toarray()


def stored_vectors(space):
    return space.dense.unit * space.dense.lengths[:, None]


def checksums(space, *parts):
    return {
        (part, field): file.sha256
        for part, files in space.manifest.parts.items()
        for field, file in files.items()
        if not parts or part in parts
    }
