import pytest

from wordkin.errors import InputError
from wordkin.readers.stop_lists import read_stop_words


@pytest.mark.parametrize(
    "saved",
    [
        "the\ndon't\nc#\n",
        "\ufeffthe \r\n\r\ndon't\r\nc#",
        "the, don't; c#",
        "# my list\n  # of words\nthe # an article\ndon't\nc#\n",
        " | in Snowball's style\nthe   | an article\ndon't\n|would\nc#\n",
        '["the", "don\'t", "c#"]',
        "['the', \"don't\", 'c#']",
        "“the”\u00a0“don't”\t‘c#’",
        "{'the', \"don't\", 'c#'}",
        "('the', 'don\\'t', 'c#',)\r\n",
        "frozenset({'the', \"don't\", 'c#'})",
        "set([u'the', u\"don't\", u'c#'])",
        "# mine\nSTOP: set[str] = {\n    'the',  # an article\n    \"don't\",\n    'c#',\n}\n",
        '["\\u0074he", "don\\u0027t", "c#"]',
        "{“the”, “don't”, ‘c#’}",
        "{the, don't, c#}",
    ],
)
def test_lists_as_people_write_them(tmp_path, saved):
    (tmp_path / "stop.txt").write_bytes(saved.encode())
    assert read_stop_words(tmp_path / "stop.txt") == ["the", "don't", "c#"]


def test_encodings(tmp_path):
    (tmp_path / "stop.txt").write_bytes("für\n".encode("cp1252"))
    assert read_stop_words(tmp_path / "stop.txt", "cp1252") == ["für"]
    with pytest.raises(InputError, match="--encoding"):
        read_stop_words(tmp_path / "stop.txt")


def test_a_list_without_words_is_refused(tmp_path):
    (tmp_path / "stop.txt").write_text("# nothing yet\n")
    with pytest.raises(InputError, match="holds no stop words"):
        read_stop_words(tmp_path / "stop.txt")


@pytest.mark.parametrize(
    "saved", ["{'the', 'and'", '{"en": ["the"], "de": ["der"]}', "A = ['a']\nB = ['b']", "a = f()"]
)
def test_other_code_is_refused_with_the_cause(tmp_path, saved):
    (tmp_path / "stop.txt").write_text(saved)
    with pytest.raises(InputError, match="looks like Python or JSON"):
        read_stop_words(tmp_path / "stop.txt")


def test_a_list_of_punctuation_is_no_code(tmp_path):
    (tmp_path / "stop.txt").write_text("(\n)\n{\n=\nthe\n}\n")
    assert read_stop_words(tmp_path / "stop.txt") == ["(", ")", "{", "=", "the", "}"]
