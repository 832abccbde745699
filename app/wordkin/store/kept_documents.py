"""The part that `--keep-documents` adds: each document's text, id and title."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from wordkin.arrays import Array


class KeptDocument(NamedTuple):
    id: str
    title: str | None
    text: str


@dataclass(frozen=True)
class KeptDocuments:
    """Document n's id, title and text are the UTF-8 `content` between `bounds[3n : 3n + 4]`."""

    content: Array
    bounds: Array
    by_id: Array  # the documents' numbers, in the order of their ids

    def __len__(self) -> int:
        return len(self.by_id)

    def __getitem__(self, number: int) -> KeptDocument:
        return KeptDocument(self.id(number), self.title(number), self.text(number))

    def id(self, number: int) -> str:
        return self._string(3 * number)

    def title(self, number: int) -> str | None:
        return self._string(3 * number + 1) or None

    def text(self, number: int) -> str:
        return self._string(3 * number + 2)

    def excerpt(self, number: int, first_byte: int, last_byte: int) -> str:
        """A piece of the text, by offsets into its UTF-8, without decoding the rest."""
        start = self.bounds[3 * number + 2]
        return self.content[start + first_byte : start + last_byte].tobytes().decode()

    def find(self, id: str) -> int | None:
        """The number of the document with this id."""
        place = bisect_left(self.by_id, id, key=lambda number: self.id(int(number)))
        found = self.by_id[place : place + 1].tolist()
        return found[0] if found and self.id(found[0]) == id else None

    def _string(self, place: int) -> str:
        return self.content[self.bounds[place] : self.bounds[place + 1]].tobytes().decode()
