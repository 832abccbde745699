"""Finding reused passages. Start at `check`; `comparison` runs these steps in order.

archive      which of the model's kept documents are worth reading
collection   the texts as arrays of words and sentences, after `mending` broken words
search       runs the next two, and again past a writer's drafts
candidates   which pairs of sentences share enough to be aligned
alignment    which word was taken from which, each worth its `surprise`, by the best of `paths`
verdict      which alignments are reuse, and which are chance; see also `close_copies`
stretches    from aligned sentences to runs of words, the exact ones found by `copies`
passages     those runs as callers see them, in the shapes of `answers`
pairing      for a class, which texts are paired, and in what order

`ignoring`, `citations` and `tampering` mark parts of a text. `tuning` has the tuned numbers.
"""
