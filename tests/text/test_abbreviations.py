import pytest

from wordkin.text.abbreviations import definitions
from wordkin.text.language import language_of
from wordkin.text.tokenizer import Tokenizer


def found(text, code="en"):
    return set(definitions(text.encode(), language_of(Tokenizer(language=code), code)))


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("It keeps a write-ahead log (WAL) on disk.", "WAL", "write-ahead log"),
        ("See WAL (write-ahead log) for that.", "WAL", "write-ahead log"),
        ("the tip speed ratio, or TSR, is high", "TSR", "tip speed ratio"),
        ("GIN stands for Generalized Inverted Index.", "GIN", "Generalized Inverted Index"),
        ("the real cost of energy (COE) fell", "COE", "cost of energy"),
        ("two vertical-axis wind turbines (VAWTs)", "VAWTs", "vertical-axis wind turbines"),
        ("in Extensible Markup Language (XML)", "XML", "Extensible Markup Language"),
        ("roof-top photovoltaic (PV) panels", "PV", "photovoltaic"),
        ("Glossary\nDDL: Data Definition Language\n", "DDL", "Data Definition Language"),
    ],
)
def test_definitions(text, short, long):
    assert found(text) == {(short, long)}


def test_accents_and_elisions():
    text = "les gestionnaires du réseau d\u2019électricité (GRE) ont"
    assert found(text, "fr") == {("GRE", "gestionnaires du réseau d\u2019électricité")}


@pytest.mark.parametrize(
    "text",
    [
        "the big old house (USA)",
        "a wide area (see below)",
        "It was written. Ahead lay logs (WAL)",
        "write-ahead\nlog (WAL)",
        "the mean width (Mw)",
        "SET (storage_parameter)",
        "SQL\nSome queries last longer than others do",
    ],
)
def test_other_brackets_and_lists_define_nothing(text):
    assert found(text) == set()
