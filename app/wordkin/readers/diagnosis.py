"""Signs, in a file's first lines, that it is being read the wrong way."""

from collections.abc import Iterator, Sequence

import regex

from wordkin.readers.wrapping import looks_wrapped
from wordkin.recipe import Reading
from wordkin.text import segmenting

_LONGEST_WORD = 6  # letters, in a script without spaces
_CONLLU_ROW = regex.compile(r"#.*|\d[\d.-]*(?:\t[^\t]+){9}")
_COUNT_ROW = regex.compile(r"[^\s,;]+([\t,;])[^\s,;]+\1\d+")


def diagnose(lines: Sequence[str], reading: Reading) -> Iterator[str]:
    """Warnings, each to follow a file's name."""
    sample = "".join(lines)
    if unspaced := _unspaced_language(sample, reading):
        yield (
            "has no spaces between its words, as in Chinese or Japanese, so whole clauses count "
            f"as words. Try --language {unspaced}, or segment it first and use --tokenizer "
            "whitespace."
        )
    if reading.unit == "line" and looks_wrapped(lines):
        yield "looks hard-wrapped, and no window crosses a line's end. Try --unit paragraph."
    if lines and all(line.startswith('{"') for line in lines):
        yield "looks like JSON Lines, but is read as plain text. Try --format jsonl."
    if "\t" in sample and all(map(_CONLLU_ROW.fullmatch, lines)):
        yield "looks like CoNLL-U, but is read as plain text. Try --format conllu."
    if sum(bool(_COUNT_ROW.fullmatch(line)) for line in lines) > len(lines) / 2:
        yield "looks like a table of counts, but is read as plain text. Try --context table."


def _unspaced_language(sample: str, reading: Reading) -> str | None:
    """The language whose script fills the sample, unless the build segments it already."""
    if reading.language in segmenting.LANGUAGES:
        return None
    clauses = "".join(s for s in segmenting.UNSPACED.findall(sample) if len(s) > _LONGEST_WORD)
    if len(clauses) <= 0.3 * len(sample):
        return None
    letters = {
        language: len(regex.findall(f"[{script}]", clauses))
        for language, script in segmenting.SCRIPTS.items()
    }
    # Japanese has Chinese characters among its own.
    return "ja" if letters["ja"] > letters["zh"] / 5 > 0 else max(letters, key=letters.__getitem__)
