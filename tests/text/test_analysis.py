import pytest

from wordkin.text.analysis import Field, analyzer_of
from wordkin.text.forms import respelled
from wordkin.text.language import Language

ANALYZER = analyzer_of(Language())


def finds(typed, text):
    (word,) = ANALYZER.words(typed)
    return word.whole.key in ANALYZER.entry([(Field.TEXT, text)]).terms.split()


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("try", "tries"),
        ("go", "went"),
        ("colours", "color"),
        ("resume", "résumé"),
        ("email", "E-Mail"),
        ("covid", "COVID-19"),
        ("covid19", "COVID-19"),
        ("invoice", "fetchOverdueInvoices"),
        ("server", "HTTPServer"),
        ("4.1", "v4.1.7"),
        ("v4.1.7", "4.1.7"),
        ("3.11", "python3.11"),
        ("IT", "the IT desk"),
        (".NET", "ASP.NET"),
    ],
)
def test_a_word_is_found(typed, text):
    assert finds(typed, text)


@pytest.mark.parametrize(
    ("typed", "text"),
    [("IT", "It is"), ("cans", "can"), ("4.1", "4.17"), ("3.8.12", "3.12.8"), ("C++", "C")],
)
def test_a_look_alike_is_not_found(typed, text):
    assert not finds(typed, text)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("well", "we'll", False),
        ("shell", "she'll", False),
        ("wont", "won't", False),
        ("its", "it's", False),
        (".NET", "net", False),
        ("OBrien", "O'Brien", True),
        ("Lodz", "Łódź", True),
        ("Da", "Đà", True),
        ("Nang", "Nẵng", True),
        ("Tromso", "Tromsø", True),
        ("Strasse", "Straße", True),
    ],
)
def test_spellings_of_one_word(a, b, same):
    assert (respelled(a) == respelled(b), finds(a, b), finds(b, a)) == (same, same, same)


def test_a_phrase_does_not_depend_on_case_or_hyphens():
    assert ANALYZER.sequence("PostgreSQL write-ahead IT") == ANALYZER.sequence(
        "postgresql Write Ahead it"
    )
