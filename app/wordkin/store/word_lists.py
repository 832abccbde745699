"""The parts behind grouped lists: each word's forms, and the words that it is set against."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordkin.arrays import Array


@dataclass(frozen=True)
class Forms:
    """A group of forms is known by its head, the id of its commonest word."""

    heads: Array
    next_form: Array  # the group's next word, or -1

    def members(self, word: int) -> list[int]:
        """The word's group, commonest first."""
        members = [self.heads.item(word)]
        while (following := self.next_form.item(members[-1])) >= 0:
            members.append(following)
        return members

    def others(self, words: Sequence[int], entries: Sequence[str]) -> list[list[str]]:
        """The rest of each word's group, spelt out. `/similar` pays for each line of this."""
        heads, next_form, groups = self.heads.data, self.next_form.data, []
        for word in words:
            form, group = heads[word], []
            while form >= 0:
                if form != word:
                    group.append(entries[form])
                form = next_form[form]
            groups.append(group)
        return groups


@dataclass(frozen=True)
class Opposites:
    """Pairs of heads that are opposites or siblings, both ways round, in CSR form."""

    indptr: Array
    others: Array
    joined: Array  # times that any of their forms stood as in "X or Y"
    negated: Array  # whether a prefix sets them against each other

    def of(self, head: int) -> dict[int, int]:
        """The heads that this one is set against, each with its cell."""
        start, stop = self.indptr[head : head + 2].tolist()
        return dict(zip(self.others[start:stop].tolist(), range(start, stop), strict=True))
