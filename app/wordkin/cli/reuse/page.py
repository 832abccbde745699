"""`--report`: one page that needs no other file, and runs no script."""

from collections.abc import Callable
from datetime import date
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

import jinja2

from wordkin.cli.reuse.files import Course, Findings
from wordkin.cli.reuse.tables import SAME_ID, UNCHECKED, WEAKER, describe_source, describe_tampering
from wordkin.reuse.answers import KINDS, ReusedPassage, SuspiciousPair
from wordkin.store.output import whole_file
from wordkin.text.printable import printable


class _Origin(NamedTuple):
    """A passage, with every source that has it in the same words."""

    passage: ReusedPassage
    names: list[str]


class _Row(NamedTuple):
    """A part of an essay, in pieces that each have a mark or none, and where it comes from."""

    pieces: list[tuple[str, str]]
    origins: list[_Origin]


def write_report(
    path: Path, course: Course, found: Findings, pairs_of: Callable[[int], list[SuspiciousPair]]
) -> None:
    essays = []
    for share in sorted(found.checked, key=lambda share: (-share.unquoted, -share.score)):
        pairs = [course.restore_markup(pair) for pair in pairs_of(share.index)]
        signs = [describe_tampering(sign) for sign in found.tampering if sign.text == share.index]
        passages = [part for pair in pairs for one in pair.passages for part in _parts(one)]
        rows = _rows(course.as_written[str(share.id)], passages) if pairs else []
        essays.append({"share": share, "pairs": pairs, "signs": signs, "rows": rows})
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"percent": _percent, "shown": _shown, "source_kind": describe_source}
    page = templates.get_template("report.html").render(
        found=found,
        essays=essays,
        same_id=SAME_ID,
        weaker=WEAKER,
        unchecked=UNCHECKED,
        today=date.today(),
    )
    with whole_file(path) as file:
        file.write(page.encode())


def _parts(passage: ReusedPassage) -> list[ReusedPassage]:
    """A paraphrase is shown sentence by sentence."""
    parts, origin = [], passage.source_start
    for pair in passage.sentences:
        source_text = passage.source_text[pair.source_start - origin : pair.source_end - origin]
        shown = {"source_text": source_text, "source_before": "", "source_after": ""}
        parts.append(passage.model_copy(update=dict(pair) | shown))
    return parts or [passage]


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def _shown(text: object) -> str:
    """Characters that would reverse or hide the text around them are spelt out."""
    return "\n".join(map(printable, str(text).replace("\r\n", "\n").expandtabs(4).split("\n")))


def _rows(text: str, passages: list[ReusedPassage]) -> list[_Row]:
    """A row for each passage, with the writer's own text between. Overlapping ones share a row."""
    groups, reached = list[list[ReusedPassage]](), 0
    for passage in sorted(passages, key=lambda passage: passage.start):
        if not groups or passage.start >= reached:
            groups.append([])
        groups[-1].append(passage)
        reached = max(reached, passage.end)
    rows, reached = list[_Row](), 0
    for group in groups:
        _add_own_text(rows, text[reached : group[0].start])
        rows.append(_Row(_marked(text, group), _origins(group)))
        reached = max(passage.end for passage in group)
    _add_own_text(rows, text[reached:])
    return rows


def _add_own_text(rows: list[_Row], text: str) -> None:
    """The punctuation after a passage stays in its row."""
    if rows:
        punctuation = "".join(takewhile(lambda c: not c.isalnum() and c != "\n", text))
        punctuation = punctuation if punctuation == text else punctuation.split(" ")[0]
        rows[-1].pieces.append(("", punctuation.rstrip()))
        text = text[len(punctuation) :]
    if text.strip():
        rows.append(_Row([("", text.strip())], []))


def _marked(text: str, group: list[ReusedPassage]) -> list[tuple[str, str]]:
    """Where passages overlap, a citation's mark comes first, and then the closest copy's."""
    ranked = sorted(group, key=lambda one: (not one.citation, KINDS.index(one.kind)))
    pieces: list[tuple[str, str]] = []
    for start, end in pairwise(sorted({edge for one in group for edge in (one.start, one.end)})):
        first = next(one for one in ranked if one.start <= start < one.end)
        pieces.append(("cited" if first.citation else first.kind, text[start:end]))
    return pieces


def _origins(group: list[ReusedPassage]) -> list[_Origin]:
    by_words: dict[str, _Origin] = {}
    for passage in group:
        origin = by_words.setdefault(passage.source_text, _Origin(passage, []))
        if str(passage.source_id) not in origin.names:
            origin.names.append(str(passage.source_id))
    return list(by_words.values())
