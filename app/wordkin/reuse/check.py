"""Reused text: one document against its possible sources, or a whole class at once."""

from collections import ChainMap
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
from wordkin.reuse.answers import AuthoredText, BatchReuse, Reuse
from wordkin.reuse.archive import Archive, Excerpts
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.findings import OneText, Pairing
from wordkin.reuse.groups import grouped
from wordkin.reuse.meanings import Memo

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
    paraphrases: bool = True,
) -> Reuse:
    """The passages of `text` that come from `sources`, but for what comes from `ignore`.

    With `archive`, the model's kept documents are sources too. `store` implies it, and then
    keeps the text under its id. `paraphrases` are looked for only if the model has an encoder.
    """
    own = _authored(text)
    with _storing(model, own) if store else nullcontext():
        check = _compare(model, [own], sources, ignore, archive or store, paraphrases)
        return OneText(model.label, check, check.against_sources()).answer()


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
            collection.put([(id, document)], model.encoder)


def reuse_batch(
    model: LoadedModel,
    texts: Iterable[PassageLike],
    sources: Iterable[PassageLike] = (),
    *,
    ignore: Iterable[PassageLike] | str = (),
    archive: bool = False,
    paraphrases: bool = True,
    min_score: float = 0,
    max_pairs: int = MAX_PAIRS,
) -> BatchReuse:
    """Each of `texts` against the others and against `sources`, and the archive if asked.

    Two texts make one pair, scored for the one with the larger share, and only if they have
    more in common than both took from the sources.
    """
    check_listing(min_score, max_pairs)
    return pair_texts(model, texts, sources, ignore, archive, paraphrases).answer(
        min_score, max_pairs
    )


def pair_texts(
    model: LoadedModel,
    texts: Iterable[PassageLike],
    sources: Iterable[PassageLike],
    ignore: Iterable[PassageLike] | str,
    archive: bool,
    paraphrases: bool,
) -> Pairing:
    """The work of `reuse_batch`, for a caller that wants each text's passages too."""
    checked = _all_authored(texts, "texts")
    return Pairing(model.label, _compare(model, checked, sources, ignore, archive, paraphrases))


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
    paraphrases: bool,
) -> Comparison:
    readings = _all_authored(sources, "sources")
    ignored = _all_authored([ignore] if isinstance(ignore, str) else ignore, "ignore")
    given = [*texts, *readings, *ignored]
    check_size(len(given), sum(len(text.text) for text in given))
    memo: Memo | None = {} if paraphrases else None
    archived = _archived_sources(model, texts, ignored, memo) if archive else []
    return Comparison(model, texts, readings, archived, ignored, memo)


def _archived_sources(
    model: LoadedModel, texts: list[AuthoredText], ignored: list[AuthoredText], memo: Memo | None
) -> list[Excerpts]:
    """The kept documents that the texts reuse.

    Most that the indexes name are innocent. Those of a whole class would not fit into one check,
    so they are weeded out for a few texts at a time.
    """
    ends = np.cumsum([len(text.text) for text in texts], dtype=np.int64)
    groups = [[texts[n] for n in group] for group in grouped(ends // _SCREENED_TOGETHER)]
    with collection_of(model).snapshot() as snapshot:
        archive, reused, to_encode = Archive(model, snapshot), set[int](), set[int]()
        for group in groups:
            like = archive.like_in_meaning(group, memo)
            suspects = archive.excerpts(archive.like_in_wording(group) | like, like)
            if len(groups) == 1:
                return suspects
            passing = None if memo is None else ChainMap({}, memo)
            check = Comparison(model, group, [], suspects, ignored, passing)
            for source in np.unique(check.against_sources().sources).tolist():
                reused.update(suspects[source - len(group)].passages)
            to_encode |= like & reused
        return archive.excerpts(reused, to_encode)
