"""Which words of a model are forms of one word."""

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
