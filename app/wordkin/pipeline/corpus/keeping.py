"""Keeping the documents as they are read, for `--keep-documents`."""

from array import array
from pathlib import Path

import numpy as np

from wordkin.store.kept_documents import KeptDocument, KeptDocuments
from wordkin.store.writer import ModelWriter


class DocumentKeeper:
    """The text goes to a file at `path`, so it needs no share of a memory budget."""

    def __init__(self, path: Path, earlier: KeptDocuments | None = None) -> None:
        self._path, self._bounds, self._ids = path, array("q", [0]), list[str]()
        path.touch()
        for number in range(len(earlier or ())):
            assert earlier
            self.add(earlier[number])

    def add(self, document: KeptDocument) -> None:
        self._ids.append(document.id)
        with self._path.open("ab") as file:
            for string in document:
                size = file.write((string or "").encode(errors="replace"))
                self._bounds.append(self._bounds[-1] + size)

    def store(self, writer: ModelWriter) -> KeptDocuments:
        by_id = sorted(range(len(self._ids)), key=self._ids.__getitem__)
        content = np.asarray(np.memmap(self._path, mode="r"))
        kept = KeptDocuments(content, np.array(self._bounds), np.array(by_id, np.int64))
        writer.arrays("kept_documents", **vars(kept))
        return kept
