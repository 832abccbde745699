"""A check's findings, for the terminal."""

from wordkin.cli.report import print_table, say
from wordkin.cli.reuse.files import Findings
from wordkin.reuse.answers import SuspiciousPair, Tampering

KIND_OF_SOURCE = {"sources": "reading", "texts": "essay", "archive": "archived"}
_SIGNS = {
    "hidden_characters": "invisible characters or hair spaces between letters",
    "mixed_alphabets": "words that mix alphabets",
    "missing_spaces": "long runs of letters with no space",
}
_EXCERPT = 90


def describe_tampering(sign: Tampering) -> str:
    return f"{sign.count:,} {_SIGNS[sign.kind]}"


def print_findings(found: Findings, with_passages: bool) -> None:
    flagged = sum(text.score > 0 for text in found.texts)
    say(f"{found.model} finds reused text in {flagged:,} of {len(found.texts):,} essays.")
    _print_pairs(found)
    if with_passages:
        for pair in found.pairs:
            _print_passages(pair)
    if found.tampering:
        rows = [[str(sign.text_id), describe_tampering(sign)] for sign in found.tampering]
        print_table([["may be tampered with", "as it has"], *rows], numbers=False)
    unchecked = [[file.name, "could not be read"] for file in found.unread]
    unchecked += [[name, "is of a kind that is not read"] for name in found.passed_over]
    if unchecked:
        print_table([["not checked", "as it"], *unchecked], numbers=False)


def _print_pairs(found: Findings) -> None:
    rows = [["essay", "shares text with", "which is", "reused", "verbatim", "passages", "unquoted"]]
    rows += [
        [
            str(pair.text_id),
            str(pair.source_id),
            KIND_OF_SOURCE[pair.source_in],
            f"{pair.score:6.1%}",
            f"{pair.verbatim:8.1%}",
            f"{len(pair.passages):8,}",
            f"{pair.unquoted:8.1%}",
        ]
        for pair in found.pairs
    ]
    if all(pair.unquoted == pair.score for pair in found.pairs):
        rows = [row[:-1] for row in rows]
    if found.pairs:
        print_table(rows, numbers=False)
    if more := found.pairs_found - len(found.pairs):
        print(f"\nRaise --max-pairs to see {more:,} more.")


def _print_passages(pair: SuspiciousPair) -> None:
    rows = [[f"{pair.text_id} and {pair.source_id}", "characters", ""]]
    for one in pair.passages:
        kind = f"{one.kind}, {one.citation}" if one.citation else one.kind
        rows += [
            [f"  {kind}", f"{one.start}-{one.end}", _excerpt(one.text)],
            ["    from", f"{one.source_start}-{one.source_end}", _excerpt(one.source_text)],
        ]
    print_table(rows, numbers=False)


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXCERPT else f"{text[: _EXCERPT - 3]}..."
