import gzip
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from wordkin.errors import InputError
from wordkin.store.vector_files import read_vectors

WORDS = ["the", "café", "1984"]
VALUES = [[0.5, -1.25], [0.125, 2.0], [3.0, 4.0]]
GLOVE = "the 0.5 -1.25\ncafé 1.25e-1 2\n1984 3 4\n"
WORD2VEC = f"3 2\n{GLOVE}"


def binary(end=b"\n", encoding="utf-8", values=VALUES):
    rows = zip(WORDS, values, strict=True)
    return b"3 2\n" + b"".join(
        w.encode(encoding) + b" " + struct.pack("<2f", *v) + end for w, v in rows
    )


@pytest.fixture
def read(tmp_path):
    def read(saved, *format, **options):
        (tmp_path / "vectors").write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return read_vectors(tmp_path / "vectors", *format, **options)

    return read


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        ("word2vec_pre_kv_c", {}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("poincare_vectors.bin", {"binary": True}),
        ("high_precision.kv.bin", {"binary": True}),
        ("lee_fasttext.vec", {}),
        ("crime-and-punishment.vec", {}),
        ("test_glove.txt", {"no_header": True}),
    ],
)
@pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning"
)
def test_other_programs_files_read_as_in_gensim(sample, options):
    expected = KeyedVectors.load_word2vec_format(datapath(sample), **options)
    words, vectors, _ = read_vectors(datapath(sample))
    assert words == expected.index_to_key
    np.testing.assert_array_equal(vectors, expected.vectors)


AS_SAVED = {
    "word2vec": WORD2VEC,
    "glove": GLOVE,
    "trailing spaces": WORD2VEC.replace("\n", " \n"),
    "mark and CRLF": "\ufeff" + WORD2VEC.replace("\n", "\r\n"),
    "CR": WORD2VEC.replace("\n", "\r"),
    "tabs": GLOVE.replace(" ", "\t"),
    "empty lines": "\n" + WORD2VEC.replace("\n", "\n \n"),
    "no last newline": WORD2VEC.rstrip(),
    "NFD": GLOVE.replace("é", "e\u0301"),
    "compressed": gzip.compress(WORD2VEC.encode()),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "compressed binary": gzip.compress(binary()),
}


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_the_format_is_recognised_from_the_content(read, saved):
    words, vectors, warnings = read(saved)
    assert (words, vectors.tolist(), warnings) == (WORDS, VALUES, [])


@pytest.mark.parametrize("dim", [1, 3, 4000])
@pytest.mark.parametrize("words", [["\x07bell", "b"], ["a", "\x1b[0m"]])
def test_a_control_character_in_a_word_leaves_a_text_file_text(read, words, dim):
    rows = "".join(f"{word}{' 0.25' * dim} \r\n" for word in words)
    assert read(f"2 {dim}\r\n{rows}").words == words


@pytest.mark.parametrize("saved", [WORD2VEC.encode("cp1252"), binary(encoding="cp1252")])
def test_a_bad_byte_is_replaced_on_request(read, saved):
    words, _, (warning,) = read(saved, encoding_errors="replace")
    assert words == ["the", "caf\ufffd", "1984"]
    assert "Replaced 1 " in warning


def test_conceptnets_keys_are_read_in_one_language(read):
    saved = "4 1\n/c/en/high_tide 1\n/c/fr/marée 2\n/c/en/sea 3\n/c/fr/mer 4\n"
    words, vectors, (warning,) = read(saved)
    assert (words, vectors.tolist()) == (["high tide", "sea"], [[1], [3]])
    assert "left out 2 in other languages" in warning
    assert read(saved, language="fr-CA", max_vocab=1).words == ["marée"]
    with pytest.raises(InputError, match=r"no words in 'de'.*--language: en, fr"):
        read(saved, language="de")


def test_options(read):
    assert read("7 2\n8 3\n", "glove").words == ["7", "8"]
    assert read(binary(encoding="cp1252"), encoding="cp1252").words == WORDS
    assert read(WORD2VEC.encode("utf-16"), encoding="utf-16").words == WORDS
    assert read(binary()[:-3], max_vocab=2).words == WORDS[:2]


def test_only_ascii_spaces_end_a_word(read):
    text = "a 1 2\nnew\u00a0york 1 2\n. . . 1 2\n\u00a0 1 2\nx\u2028y 1 2\nuser_id 1 2\n_x 1 2\n"
    assert read(text).words == ["a", "new york", ". . .", "\u00a0", "x\u2028y", "user_id", "_x"]
    assert read(text, phrase_joiner="_").words[-2:] == ["user id", "_x"]


def test_a_repeated_word_keeps_its_first_vector_and_cases_stay_apart(read):
    words, vectors, (warning,) = read("4 1\nUS 1\nus 2\nUS 3\nus 4\n")
    assert (words, vectors.tolist()) == (["US", "us"], [[1], [2]])
    assert "'US', line 4" in warning


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "holds no vectors"),
        ("0 300\n", "holds no vectors"),
        ("a 0 0\n", "but zeros"),
        ("Just some text.\n", "line 1 should hold a word and .* numbers"),
        ("3 99999999999\n", "dimensions"),
        (GLOVE + "dog 1\n", "line 4 has 1 values after 'dog', where 2 are due"),
        (GLOVE + "dog 1 2 3\n", "line 4 has 3 values after 'dog', where 2 are due"),
        (GLOVE + "dog 1,5 2\n", "line 4 has '1,5' where a number"),
        *(
            (f"{GLOVE}dog 1 {bad}\n", "line 4: .*'dog' holds NaN")
            for bad in ("nan", "-inf", "1e50")
        ),
        (f"4 2\n{GLOVE}", "announces 4 words on its first line, and holds 3"),
        (f"2 2\n{GLOVE}", "announces 2 words on its first line, and holds 3"),
        (binary()[:-3], "announces 3 words on its first line, and holds 2"),
        (binary().replace(b"3 2", b"999999999999 2", 1), "announces 999,999,999,999"),
        (binary().replace(b"3 2", b"2 2", 1), "and holds more"),
        (binary().replace(b"3 2", b"3 1", 1), "word 2 is no"),
        (binary(values=[[1, 2], [float("nan"), 0], [3, 4]]), "word 2: .* holds NaN"),
        (binary(encoding="cp1252"), "word 2 is not utf-8 text.*--encoding"),
        (GLOVE.encode("cp1252"), "line 2 is not utf-8 text.*--encoding"),
        (gzip.compress(binary(), mtime=0)[:-12], "cannot be read"),
        (b"PK\x03\x04", "zip archive"),
    ],
    ids=lambda value: ascii(value[-24:]),
)
def test_a_bad_file_is_named_with_its_fault(read, saved, message):
    with pytest.raises(InputError, match=f"vectors.*{message}"):
        read(saved)


def test_a_wrong_format_or_a_whole_model_names_the_right_one(read):
    with pytest.raises(InputError, match="--format glove"):
        read(GLOVE, "word2vec")
    for model in ("lee_fasttext_new.bin", "lee_fasttext.bin"):
        with pytest.raises(InputError, match=r"Import the \.vec file"):
            read_vectors(datapath(model))
    with pytest.raises(InputError, match="save_word2vec_format"):
        read_vectors(datapath("word2vec_3.3"))
