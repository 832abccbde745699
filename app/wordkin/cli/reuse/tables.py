"""A check's findings, for the terminal."""

from wordkin.cli.report import print_table, say
from wordkin.cli.reuse.files import Findings
from wordkin.reuse.answers import SuspiciousPair, Tampering

SAME_ID = (
    "An archived document with an essay's own name may be that essay, or an earlier one that it "
    "copies. If the essays are in the archive already, add --kept."
)
WEAKER = (
    "A paraphrase is weaker evidence than a copy: its sentences say what the source's say, in the "
    "same order, in other words. Honest writers who follow the same notes can do that too."
)
UNCHECKED = "Paraphrases were not looked for. That takes a model built with --prior general."
_KIND_OF_SOURCE = {"sources": "reading", "texts": "essay", "archive": "archived"}
_SIGNS = {
    "hidden_characters": "invisible characters or hair spaces between letters",
    "mixed_alphabets": "words that mix alphabets",
    "missing_spaces": "long runs of letters with no space",
}
_EXCERPT = 90


def describe_source(pair: SuspiciousPair) -> str:
    return "archived, same name" if pair.same_id else _KIND_OF_SOURCE[pair.source_in]


def describe_tampering(sign: Tampering) -> str:
    return f"{sign.count:,} {_SIGNS[sign.kind]}"


def print_findings(found: Findings, with_passages: bool) -> None:
    flagged = sum(text.unquoted > 0 for text in found.checked)
    say(f"{found.model} finds reused text in {flagged:,} of {len(found.checked):,} essays.")
    _print_pairs(found)
    if any(pair.same_id for pair in found.pairs):
        print(f"\n{SAME_ID}")
    if any(pair.paraphrased for pair in found.pairs):
        print(f"\n{WEAKER}")
    if not found.paraphrases_checked:
        print(f"\n{UNCHECKED}")
    if with_passages:
        for pair in found.pairs:
            _print_passages(pair)
    if found.tampering:
        rows = [[str(sign.text_id), describe_tampering(sign)] for sign in found.tampering]
        print_table([["may be tampered with", "as it has"], *rows], numbers=False)
    unchecked = [[file.name, file.reason] for file in found.unread]
    unchecked += [[name, "Files of this kind are not read."] for name in found.passed_over]
    if unchecked:
        print_table([["not checked", "why"], *unchecked], numbers=False)


def _print_pairs(found: Findings) -> None:
    shares = {"reused": "score", "verbatim": "verbatim"}
    if any(pair.paraphrased for pair in found.pairs):
        shares["paraphrased"] = "paraphrased"
    rows = [["essay", "shares text with", "which is", *shares, "passages", "unquoted"]]
    rows += [
        [
            str(pair.text_id),
            str(pair.source_id),
            describe_source(pair),
            *(f"{getattr(pair, field):{len(name)}.1%}" for name, field in shares.items()),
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
