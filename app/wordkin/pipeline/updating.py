"""What an update starts from: the shards kept with a version, and that version's vectors."""

import os
import shutil
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.errors import InputError
from wordkin.pipeline.corpus.reading import CorpusTally
from wordkin.pipeline.refine.contrast import Neighborhoods
from wordkin.store.kept_shards import BASIS, NEIGHBORHOODS, SEEN_LINES, TALLY, seal, verify_shards
from wordkin.store.model import Model, verify

LEAST_MEAN_COSINE = 0.7  # below it, half of a stored vector's variance is lost in the new space


def keep_basis(folder: Path, basis: Array) -> None:
    np.save(folder / BASIS, basis)


def keep_neighborhoods(folder: Path, neighborhoods: Neighborhoods) -> None:
    np.savez(folder / NEIGHBORHOODS, ids=neighborhoods.ids, counts=neighborhoods.counts)


def keep_shards(
    folder: Path, tally: CorpusTally, version: str, predecessor: "Predecessor | None"
) -> Path:
    (folder / TALLY).write_text(tally.model_dump_json(), encoding="utf-8")
    return seal(folder, version, predecessor.checksums if predecessor else {})


class Predecessor:
    def __init__(self, model: Model, kept: Path) -> None:
        self.model, self.kept = model, kept
        if not kept.is_dir():
            raise InputError(
                f"{model.label} has no token shards in {kept.parent}. Build it with "
                "--updatable, or say where they are with --shards."
            )
        verify(model.folder)
        self.checksums = verify_shards(kept, model.manifest)

    def share_shards(self, folder: Path) -> CorpusTally:
        """Shards never change, so versions share them as hard links."""
        tally = CorpusTally.model_validate_json((self.kept / TALLY).read_bytes())
        for name in tally.shards:
            shutil.copytree(self.kept / name, folder / name, copy_function=os.link)
        if (self.kept / SEEN_LINES).exists():
            shutil.copy(self.kept / SEEN_LINES, folder)
        return tally

    def basis(self, words: list[str]) -> Array | None:
        """The old U in the new words' order, with zeros for new words."""
        if not (self.kept / BASIS).exists():
            return None
        old_basis = np.load(self.kept / BASIS, mmap_mode="r")
        new, old = self._shared(words, len(old_basis))
        basis = np.zeros((len(words), old_basis.shape[1]), np.float32)
        for span in spans(len(new), 8192):
            basis[new[span]] = old_basis[old[span]]
        return basis

    def neighborhoods(self, words: list[str]) -> Neighborhoods | None:
        """The old ones, in the new words' order and numbers."""
        if not (self.kept / NEIGHBORHOODS).exists():
            return None
        with np.load(self.kept / NEIGHBORHOODS) as file:
            before = Neighborhoods(**file)
        new, old = self._shared(words, len(before.ids))
        renumbered = np.full(len(before.ids) + 1, -1, np.int32)  # the last place serves -1 itself
        renumbered[old] = new
        ids = np.full((len(words), before.ids.shape[1]), -1, np.int32)
        counts = np.zeros(len(words), np.int64)
        ids[new], counts[new] = renumbered[before.ids[old]], before.counts[old]
        return Neighborhoods(ids, counts)

    def align(self, words: list[str], vectors: Array) -> float | None:
        """Rotate `vectors`, in place, onto the old ones (orthogonal Procrustes).

        Returns the shared words' mean cosine, or None where the two spaces are not comparable.
        """
        before, (new, old) = self.model.vectors, self._shared(words)
        if before is None or before.unit.shape[1] != vectors.shape[1] or not len(new):
            return None
        overlap = np.zeros((vectors.shape[1],) * 2)
        for span in spans(len(new), 8192):
            overlap += unit(vectors[new[span]]).T @ before.unit[old[span]]
        left, agreement, right = np.linalg.svd(overlap)
        rotation = (left @ right).astype(np.float32)
        for span in spans(len(vectors), 8192):
            vectors[span] = vectors[span] @ rotation
        cosine = float(agreement.sum() / max(np.count_nonzero(before.lengths[old]), 1))
        return cosine if cosine >= LEAST_MEAN_COSINE else None

    def _shared(self, words: list[str], among: float = np.inf) -> tuple[Array, Array]:
        """New and old ids. A prior's general words lie beyond the `among` that were counted."""
        ids = self.model.vocabulary.ids
        old = np.array([ids.get(word, -1) for word in words])
        shared = (old >= 0) & (old < among)
        return np.flatnonzero(shared), old[shared]
