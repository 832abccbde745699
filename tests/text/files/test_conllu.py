import pytest

from wordkin.errors import InputError
from wordkin.text.files.conllu import read_sentences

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
    assert read(TREEBANK) == [
        (
            [("Cats", 2, "nsubj"), ("do", 0, "root"), ("n't", 2, "advmod"), ("", 2, "punct")],
            1,
            "menu",
        ),
        ([("New York", 0, "root"), ("#", 1, "nmod:poss")], 2, None),
    ]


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
