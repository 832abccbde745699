import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.text.sentences import split_sentences

pieces = st.sampled_from(
    [*'..!?…。 \n\r\u00a0\u2003\u3000\x85\ud83d"“”«»()Iaé1😀', "U.S", "Dr", "The ", "\n\n"]
)


@pytest.mark.parametrize("space", "\u00a0\u202f\u3000\x85\u2028")
def test_a_wide_space_before_a_full_stop(space, capfd):
    first = f"So do I{space}. "
    assert split_sentences(f"{first}We left. They came.", "en")[-1] == "They came."
    assert not capfd.readouterr().err


@settings(max_examples=300)
@given(st.lists(pieces, max_size=12).map("".join), st.sampled_from(["en", "de", "ru", "ja", "xx"]))
def test_sentences_add_up_to_any_text(capfd, text, language):
    assert "".join(split_sentences(text, language)) == text
    assert not capfd.readouterr().err  # where a panic would be printed
