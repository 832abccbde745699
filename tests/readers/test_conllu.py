import pytest

from wordkin.errors import InputError
from wordkin.readers.conllu import read_sentences

TREEBANK = """\
# newdoc id = menu
# text = Cats don't.
1|Cats|cat|NOUN|_|_|2|nsubj|_|_
2-3|don't|_|_|_|_|_|_|_|_
2|do|do|AUX|_|_|0|root|_|_
3|n't|not|PART|_|_|2|advmod|_|_
3.1|drink|drink|VERB|_|_|_|_|2:conj|_
4|.|.|PUNCT|_|_|2|punct|_|_

# newdoc
1|New York|_|PROPN|_|_|0|root|_|_
2|#|#|SYM|_|_|1|nmod:poss|_|_
""".replace("|", "\t")


def read(text, lemmas=False):
    return list(read_sentences(text.splitlines(keepends=True), "tree.conllu", lemmas))


def test_words_arcs_and_documents():
    first = [
        ("Cats", 2, "nsubj", None),
        ("do", 0, "root", "don't"),
        ("n't", 2, "advmod", ""),
        ("", 2, "punct", None),
    ]
    second = [("New York", 0, "root", None), ("#", 1, "nmod:poss", None)]
    assert read(TREEBANK) == [(first, 1, "menu", "Cats don't."), (second, 2, None, "New York #")]


def test_a_sentence_without_its_text_is_spelled_from_its_tokens():
    saved = TREEBANK.replace("# text = Cats don't.\n", "")
    assert read(saved)[0].text == "Cats don't ."
    assert read(saved.replace("_\n2\tdo", "SpaceAfter=No\n2\tdo"))[0].text == "Cats don't."


def test_a_multiword_token_stands_in_the_text_and_its_words_keep_their_counts(build_text):
    space = build_text(TREEBANK, ".conllu", weighting="count", dim="none")
    counts = dict(zip(space.entries, space.stored.vocabulary.counts.tolist(), strict=True))
    assert counts == dict.fromkeys(["cats", "don't", "do", "n't", "new york", "#"], 1)
    near = {word: space.stored.window_counts.row(space.ids[word])[0] for word in ("don't", "do")}
    assert near["don't"].tolist() == [space.ids["cats"]]
    assert near["do"].tolist() == [space.ids["n't"]]
    assert space.stored.manifest.corpus.units == 2
    assert "don't" not in build_text(TREEBANK, ".conllu", lemmas=True, dim="none").entries


def test_a_multiword_token_has_its_words_arcs_to_other_words(build_text):
    space = build_text(TREEBANK, ".conllu", context="dependency", weighting="count", dim="none")
    contexts = {word: set(space.stored.weighted.row(space.ids[word])[0]) for word in space.entries}
    assert len(contexts["don't"]) == 1
    assert contexts["don't"] < contexts["do"]


def test_a_missing_lemma_leaves_the_form():
    words = [word.text for sentence in read(TREEBANK, lemmas=True) for word in sentence.words]
    assert words == ["cat", "do", "not", "", "New York", "#"]


@pytest.mark.parametrize(
    "saved",
    [
        TREEBANK.rstrip(),
        TREEBANK.replace("\n", " \r\n"),
        TREEBANK.replace("\n\n", "\n\n \n\n"),
        TREEBANK.replace("\t", " \t"),
        TREEBANK.replace("\n\n", "\n" + "\t" * 9 + "\n"),
    ],
)
def test_spacing_changes_nothing(saved):
    assert read(saved) == read(TREEBANK)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t", " ", "line 3 has 1 tab-separated columns"),
        ("\n\n", "\n", "line 10 has the ID '1' where 5 is due"),
        ("2\tnsubj", "x\tnsubj", "line 3 has the HEAD 'x'"),
        ("2\tnsubj", "1\tnsubj", "line 3 has a word that is its own HEAD"),
        ("2\tnsubj", "5\tnsubj", "before line 9 has a HEAD beyond its last word"),
    ],
)
def test_a_broken_sentence_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        read(TREEBANK.replace(old, new))
