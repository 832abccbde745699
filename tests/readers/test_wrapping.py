import textwrap
from pathlib import Path

import pytest

from tests.corpora import themed_text
from wordkin.readers.wrapping import LineJoiner, looks_wrapped

PLAIN = (Path(__file__).parent / "samples/estuary.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("broken", "elsewhere", "mended"),
    [
        ("the infor-|mation", "", "the information"),
        ("a well-|known one", "", "a well-known one"),
        ("a well-|known one", "wellknown", "a wellknown one"),
        ("data-|base", "", "database"),
        ("data-|base", "the data-base-wide lock", "data-base"),
        ("Postgre-|SQL", "PostgreSQL", "PostgreSQL"),
        ("Anglo-|Saxon COVID-|19 1990-|95", "", "Anglo-Saxon COVID-19 1990-95"),
        ("state-of-|the-art", "", "state-of-the-art"),
        ("father-in-|law re-|ally WTOK-|TV", "", "father-in-law really WTOK-TV"),
        ("pre-|and post-war", "", "pre- and post-war"),
        ("a dash -|here, soft\u00ad|ly|done-", "", "a dash - here, softly done-"),
    ],
)
def test_hyphens_at_line_ends(broken, elsewhere, mended):
    lines = broken.split("|")
    assert LineJoiner([lines, [elsewhere]], "en").join(lines) == mended


@pytest.mark.parametrize("width", [45, 72, 100])
@pytest.mark.parametrize("paragraphs", [3, 13])
def test_wrapped_text_is_told_even_if_short(width, paragraphs):
    lines = [line for text in PLAIN[:paragraphs] for line in textwrap.wrap(text, width) or [""]]
    assert looks_wrapped(lines)


def test_a_line_for_each_paragraph_or_sentence_is_not_wrapped():
    assert not looks_wrapped(PLAIN)
    assert not looks_wrapped([line for line in PLAIN if line])
    assert not looks_wrapped("\n".join(PLAIN).replace(". ", ".\n").splitlines())
    assert not looks_wrapped(themed_text().splitlines()[:500])
