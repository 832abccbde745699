"""Reused text: one document against its possible sources, or a whole class at once."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

import numpy as np
from pydantic import ValidationError

from wordkin.collection.collection import collection_of
from wordkin.collection.entries import check_id, whole_characters
from wordkin.errors import InputError, LimitExceeded, describe
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import NamedText, PassageLike, named
from wordkin.readers.document import plain_document
from wordkin.reuse.answers import AuthoredText, BatchReuse, Reuse, SourceShare
from wordkin.reuse.archive import Archive, Excerpts
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.groups import grouped
from wordkin.reuse.pairing import Pairing
from wordkin.reuse.stretches import Stretch

MOST_CHARACTERS = 50_000_000
MOST_TEXTS = 20_000
MAX_PAIRS = 1_000

_SCREENED_TOGETHER = 100_000  # characters


def reuse(
    model: LoadedModel,
    text: PassageLike,
    sources: Iterable[PassageLike] = (),
    *,
    ignore: Iterable[PassageLike] | str = (),
    archive: bool = False,
    store: bool = False,
) -> Reuse:
    """The passages of `text` that come from `sources`, but for what comes from `ignore`.

    With `archive`, the model's kept documents are sources too. `store` implies it, and then
    keeps the text under its id.
    """
    own = _authored(text)
    with _storing(model, own) if store else nullcontext():
        return _answer(model, _compare(model, [own], sources, ignore, archive or store))


@contextmanager
def _storing(model: LoadedModel, text: AuthoredText) -> Iterator[None]:
    """Nobody writes between the check and the keeping, so of two copies one sees the other."""
    if text.id is None:
        raise InputError('To store a text, give it an id: {"id": ..., "text": ...}.')
    id = check_id(str(text.id))
    collection = collection_of(model, create=True)
    with collection.exclusive():
        with collection.snapshot() as snapshot:
            earlier = snapshot.get(id)
        is_same = earlier is not None and earlier.text == whole_characters(text.text)
        if earlier and not is_same and text.kept_id != id:
            raise InputError(
                f"Another text is kept as {id!r}. Give this one an id of its own, or send it "
                'with "kept": true if it is a new draft that is to replace that one.'
            )
        yield
        if not is_same:
            title, metadata = (earlier.title, earlier.metadata) if earlier else (None, {})
            metadata |= {} if text.author is None else {"author": text.author}
            document = plain_document(text.text, title, metadata)
            collection.put([(id, document)], getattr(model, "encoder", None))


def _answer(model: LoadedModel, check: Comparison) -> Reuse:
    stretches = check.stretches(check.against_sources())
    by_source: dict[int, list[Stretch]] = {}
    for stretch in sorted(stretches, key=lambda stretch: stretch.source):
        by_source.setdefault(stretch.source, []).append(stretch)
    shares = [
        SourceShare(
            **check.share(source, check.score(0, own), check.unquoted(0, own)),
            same_id=check.same_id(0, source),
        )
        for source, own in by_source.items()
    ]
    return Reuse(
        model=model.label,
        score=check.score(0, stretches),
        verbatim=check.verbatim(0, stretches),
        unquoted=check.unquoted(0, stretches),
        words=check.words[0],
        sources=sorted(shares, key=lambda share: -share.score),
        passages=check.passages(0, stretches),
        tampering=check.tampering(),
    )


def reuse_batch(
    model: LoadedModel,
    texts: Iterable[PassageLike],
    sources: Iterable[PassageLike] = (),
    *,
    ignore: Iterable[PassageLike] | str = (),
    archive: bool = False,
    min_score: float = 0,
    max_pairs: int = MAX_PAIRS,
) -> BatchReuse:
    """Each of `texts` against the others and against `sources`, and the archive if asked.

    Two texts make one pair, scored for the one with the larger share, and only if they have
    more in common than both took from the sources.
    """
    check_listing(min_score, max_pairs)
    pairing = pair_texts(model, texts, sources, ignore=ignore, archive=archive)
    return pairing.answer(model.label, min_score, max_pairs)


def pair_texts(
    model: LoadedModel,
    texts: Iterable[PassageLike],
    sources: Iterable[PassageLike],
    *,
    ignore: Iterable[PassageLike] | str,
    archive: bool,
) -> Pairing:
    """The work of `reuse_batch`, for a caller that wants each text's passages too."""
    return Pairing(_compare(model, _all_authored(texts, "texts"), sources, ignore, archive))


def check_listing(min_score: float, max_pairs: int) -> None:
    if not 0 <= min_score <= 1:
        raise InputError(f"min_score is a share from 0 to 1, not {min_score}.")
    if max_pairs < 1:
        raise InputError(f"max_pairs must be at least 1, not {max_pairs}.")


def check_size(texts: int, characters: int) -> None:
    """Refuse a check that is too large, before any work is done."""
    if texts > MOST_TEXTS or characters > MOST_CHARACTERS:
        raise LimitExceeded(
            f"One check takes up to {MOST_TEXTS:,} texts and {MOST_CHARACTERS:,} characters, "
            "sources and ignored texts included. Check fewer at a time."
        )


def _authored(passage: PassageLike) -> AuthoredText:
    fields = dict(passage) if isinstance(passage, Mapping | NamedText) else {}
    try:
        return AuthoredText(**{**fields, **dict(named(passage))})
    except ValidationError as error:
        raise InputError(
            f"A text is a string or an {{id, text, author}}: {describe(error)}"
        ) from None


def _all_authored(passages: Iterable[PassageLike], argument: str) -> list[AuthoredText]:
    if isinstance(passages, str | Mapping | NamedText):
        raise InputError(f"{argument} is a list of texts. Put a single text in a list.")
    return [_authored(passage) for passage in passages]


def _compare(
    model: LoadedModel,
    texts: list[AuthoredText],
    sources: Iterable[PassageLike],
    ignore: Iterable[PassageLike] | str,
    archive: bool,
) -> Comparison:
    readings = _all_authored(sources, "sources")
    ignored = _all_authored([ignore] if isinstance(ignore, str) else ignore, "ignore")
    given = [*texts, *readings, *ignored]
    check_size(len(given), sum(len(text.text) for text in given))
    archived = _archived_sources(model, texts, ignored) if archive else []
    return Comparison(model, texts, readings, archived, ignored)


def _archived_sources(
    model: LoadedModel, texts: list[AuthoredText], ignored: list[AuthoredText]
) -> list[Excerpts]:
    """The kept documents that the texts reuse.

    Most that the index names are innocent. Those of a whole class would not fit into one check,
    so they are weeded out for a few texts at a time.
    """
    with collection_of(model).snapshot() as snapshot:
        archive, groups = Archive(model, snapshot), list(_in_groups(texts))
        if len(groups) == 1:
            return archive.excerpts(archive.passages_like(texts))
        reused = set[int]()
        for group in groups:
            suspects = archive.excerpts(archive.passages_like(group))
            check = Comparison(model, group, [], suspects, ignored)
            for source in np.unique(check.against_sources().sources).tolist():
                reused.update(suspects[source - len(group)].passages)
        return archive.excerpts(reused)


def _in_groups(texts: list[AuthoredText]) -> Iterator[list[AuthoredText]]:
    ends = np.cumsum([len(text.text) for text in texts], dtype=np.int64)
    return ([texts[n] for n in group] for group in grouped(ends // _SCREENED_TOGETHER))
