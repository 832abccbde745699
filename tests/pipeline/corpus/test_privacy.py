"""What --drop-pattern and --min-docs keep out of a model."""

import pytest

import wordkin
from wordkin.readers import corpus


@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize(
    ("pattern", "word"),
    [
        (r"ACCT\d+", "ACCT123"),
        (r"^acct\d+$", "Acct123"),
        (r"^[A-Z]{2}\d", "DE89"),
        ("O’Neil", "O’Neil"),
        ("K\u2011\\d", "K\u20119"),
        ("Rene\u0301e", "Renée"),
        ("STRASSE", "Straße"),
        ("İPEK", "İpek"),
    ],
)
def test_a_drop_pattern_matches_however_a_word_is_spelled(build_text, pattern, word, keep_case):
    space = build_text(f"pay {word} now", dim="none", drop_pattern=pattern, keep_case=keep_case)
    assert sorted(space.entries) == ["now", "pay"] and not space.manifest.warnings


def test_a_pattern_that_matches_nothing_is_named(build_text):
    patterns = [r"\d \d", "^rare$"]
    space = build_text(
        "call 555 0100\n" * 2 + "rare", dim="none", min_count=2, drop_pattern=patterns
    )
    (warning,) = space.manifest.warnings
    assert r"'\d \d' matches no word" in warning


def test_a_pattern_drops_a_tables_contexts_too(build_text):
    table = "pay,ACCT1,3\npay,now,2\nsend,later,1\n"
    space = build_text(table, ".csv", context="table", dim="none", drop_pattern=r"ACCT\d")
    stored = b"".join(path.read_bytes() for path in space.stored.folder.rglob("*.npy"))
    assert b"later" in stored and b"acct1" not in stored


@pytest.mark.parametrize("options", [{}, {"recipe": "lsa"}])
@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_min_docs_hides_what_one_file_says_however_long(tmp_path, monkeypatch, suffix, options):
    monkeypatch.setattr(corpus, "LONGEST_DOCUMENT", 10)
    texts = {"a": "pay zorblat now\n\nzorblat again\n", "b": "pay now\n", "c": "later on\n"}
    for name, text in texts.items():
        (tmp_path / f"{name}{suffix}").write_text(text)
    files, options = sorted(tmp_path.iterdir()), {"min_docs": 2, "min_count": 1, **options}
    space = wordkin.build(files, "m", tmp_path / "models", dim="none", weighting="count", **options)
    assert space.entries == ["now", "pay"]
