"""Finding reused passages. Start at `check`; `comparison` runs the steps up to `verdict`.

archive     which of the collection's passages are worth reading
texts       the texts as arrays of words and sentences, after `mending` broken words
copying     the evidence of copying: sentences that `seeds` pairs, word by word through `alignment`
paraphrase  the evidence of paraphrase: runs of sentences with like `meanings`, by an encoder
verdict     the fitted weights of both kinds of evidence, and the sentences that they prove
stretches   from those sentences to runs of words with one origin
findings    the `passages`, shares and `similarity` that callers see, in the shapes of `answers`

`citations` and `tampering` mark parts of a text.
"""
