"""A recipe: everything that decides what a corpus turns into.

Manifests hold these values. When a field or its default changes, `store.upgrade` says what a
stored recipe meant.
"""

from functools import cache
from typing import Annotated, Literal, NamedTuple, Self

import regex
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from wordkin.text.language import Language, language_of
from wordkin.text.normalizing import respell
from wordkin.text.tokenizer import Tokenizer

Format = Literal[
    "auto",
    "text",
    "markdown",
    "mdx",
    "rst",
    "html",
    "docx",
    "doc",
    "odt",
    "rtf",
    "pptx",
    "xlsx",
    "epub",
    "pdf",
    "jsonl",
    "csv",
    "tsv",
    "parquet",
    "wikiextractor",
    "conllu",
]
Context = Literal["window", "sentence", "document", "dependency", "table"]
Shape = Literal["flat", "ramp", "harmonic"]
Direction = Literal["symmetric", "left", "right", "both", "positional"]
Weighting = Literal[
    "binary", "count", "probability", "pmi", "ppmi", "tfidf", "log-entropy", "coals", "log-ratio"
]
Metric = Literal["cosine", "dot", "manhattan", "euclidean", "minkowski", "kl", "js"]
Forms = Literal["grouped", "all"]
Relation = Literal["synonym", "abbreviation", "opposite", "sibling", "related"]
Explained = Literal["content", "all"]
Criterion = Literal["threshold", "elbow"]
Convention = Literal["squared", "unsquared"]
WindowSize = Annotated[int, Field(ge=1, le=100)]
Dimensions = Annotated[int, Field(ge=1, le=10_000)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Reading(Frozen):
    """How files become units and documents."""

    format: Format = "auto"
    encoding: str = "utf-8"
    encoding_errors: Literal["strict", "replace"] = "strict"
    unit: Literal["auto", "line", "paragraph"] = "auto"
    document: Literal["auto", "file", "record", "block", "line"] = "auto"
    text_fields: tuple[str, ...] = ()  # "text", if none of these three names any
    html_fields: tuple[str, ...] = ()
    markdown_fields: tuple[str, ...] = ()
    id_field: str | None = None
    title_field: str | None = None  # none means "title", if there is one
    dedupe: bool = False
    lemmas: bool = False
    parser: str = "en_core_web_sm"
    language: str = "en"

    @property
    def names_fields(self) -> bool:
        return bool(self.text_fields or self.html_fields or self.markdown_fields or self.id_field)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(f"{encoding!r} is unknown; try utf-8, cp1252 or utf-16") from None
        return encoding


@cache
def drop_pattern(pattern: str) -> "regex.Pattern[str]":
    """Words are lower-cased and respelled before they meet a pattern, so it must allow for both."""
    spelled = regex.sub(r"[^\0-\x7f]+|\w\p{M}+", lambda m: regex.escape(respell(m[0])), pattern)
    return regex.compile(spelled, regex.IGNORECASE | regex.FULLCASE)


class Selection(Frozen):
    """Which words enter the vocabulary. The rest keep their places in the text."""

    min_count: int = Field(5, ge=1)
    min_docs: int = Field(1, ge=1)
    max_vocab: int | None = Field(None, ge=1)
    drop_patterns: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    keep_addresses: bool = False  # URLs and e-mail addresses
    phrases: bool = False  # multi-word terms and defined abbreviations get rows beside the words
    phrase_threshold: float = Field(0.2, gt=0, le=1)  # a term's least NPMI

    def drops(self, word: str) -> bool:
        return any(drop_pattern(pattern).search(word) for pattern in self.drop_patterns)

    @field_validator("drop_patterns")
    @classmethod
    def _patterns_compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                drop_pattern(pattern)
            except regex.error as error:
                raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
        return patterns


class View(Frozen):
    """A kind of context, how its counts are weighed, and its scale beside other views."""

    context: Context = "window"
    window: WindowSize = 5
    shape: Shape = "flat"
    direction: Direction = "symmetric"
    subsample: float | None = Field(None, gt=0, le=1)
    burstiness: float = Field(0, ge=0, le=1)  # a word seen n times in a document weighs n^-this
    punctuation: bool = False  # punctuation takes a place in the window, and is a context
    max_contexts: int | None = Field(None, ge=1)
    open_class: bool = False
    weighting: Weighting = "ppmi"
    alpha: float = Field(0.75, gt=0, le=1)
    shift: float = Field(1, gt=0)
    add_k: float = Field(0, ge=0, le=1e6)
    scale: float = Field(1, ge=0, le=1e6)
    name_scale: float | None = Field(None, ge=0, le=1e6)  # in place of `scale`, for names

    @property
    def is_shaped(self) -> bool:
        """Whether it counts otherwise than a flat window over both sides would."""
        plain = (self.shape, self.direction) == ("flat", "symmetric")
        return not plain or bool(self.subsample or self.burstiness or self.punctuation)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.context != "window" and self.is_shaped:
            raise ValueError(
                "shape, direction, subsample, burstiness and punctuation describe a window, "
                f"not a {self.context} context"
            )
        if self.context == "document" and self.max_contexts:
            raise ValueError("max_contexts would drop documents; use max_vocab instead")
        if self.open_class and self.context not in ("window", "sentence"):
            raise ValueError("open_class needs a window or sentence context")
        if self.weighting not in ("pmi", "ppmi", "log-ratio") and (self.shift != 1 or self.add_k):
            raise ValueError(f"shift and add_k belong to pmi and ppmi, not to {self.weighting}")
        return self


class Reduction(Frozen):
    method: Literal["none", "variance", "svd"] = "svd"
    dim: Dimensions | Literal["auto"] = 300
    exponent: float = Field(0.5, ge=0, le=2)
    # Raise the exponent towards 1 as the dimensions near the number of words. With a low one,
    # a tiny corpus's words would all come out at right angles.
    adapt_exponent: bool = False
    criterion: Criterion = "elbow"
    convention: Convention = "squared"
    threshold: float = Field(0.8, gt=0, le=1)
    max_dim: Dimensions = 500
    tolerance: float = Field(1e-3, ge=1e-5, le=1)  # of the SVD's relative residuals
    adapt_tolerance: bool = False  # raise it for a small corpus, whose last dimensions are noise

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.dim == "auto" and self.method != "svd":
            raise ValueError("dim auto reads the spectrum, so it needs the svd reduction")
        return self


class Refinements(Frozen):
    """Changes to dense vectors after the reduction. Each number is a weight, and 0 is off."""

    center: bool = False
    context_vectors: float = Field(0, ge=0, le=10)
    families: float = Field(0, ge=0, le=10)
    spelling: float = Field(0, ge=0, le=10)
    contrast: float = Field(0, ge=0, lt=1)
    name_contrast: float = Field(1, ge=0, le=10)  # for names, times `contrast`
    contrast_search: float = Field(1, gt=0, le=1)  # no weight: the share of words that it searches


class Prior(Frozen):
    """General knowledge to start from. At weight 0 the corpus decides alone, and at 1 the prior."""

    source: str = Field(min_length=1)
    weight: float = Field(0.5, ge=0, le=1)
    reranker: str | None = Field(None, min_length=1)  # in place of the one that `source` brings


class GlossaryRow(NamedTuple):
    """A user's correction, spelt as the tokenizer spells it. A term alone has no `other`."""

    term: str
    other: str | None = None
    relation: Relation | Literal["none"] | None = None


class Recipe(Frozen):
    name: str
    tokenizer: Tokenizer = Tokenizer()
    reading: Reading = Reading()
    selection: Selection = Selection()
    views: tuple[View, ...] = Field(min_length=1)
    prose: bool = False  # the views count code, tables and headings only for words that need them
    reduction: Reduction = Reduction()
    refinements: Refinements = Refinements()
    metric: Metric = "cosine"
    minkowski_r: float = Field(2, ge=1, le=100)
    pmi_window: WindowSize = 5
    sentence_counts: bool = False
    keep_documents: bool = False
    prior: Prior | None = None
    # Otherwise, the sparse space of several views is worked out from the window counts.
    store_weighted: bool = True
    forms: Forms = "all"  # the default of /similar and /analogy
    explain: Explained = "all"  # the default of /explain's `contexts`
    opposites: bool = False  # store each neighbour's relation
    glossary: tuple[GlossaryRow, ...] = ()

    def uses(self, context: Context) -> bool:
        return any(view.context == context for view in self.views)

    @property
    def language(self) -> Language:
        return language_of(self.tokenizer, self.reading.language)

    @property
    def glossary_terms(self) -> frozenset[str]:
        """Those that get a row if the text has them at all. A rejected pair adds none."""
        rows = (row for row in self.glossary if row.relation != "none")
        return frozenset(term for row in rows for term in (row.term, row.other) if term)

    @property
    def finds_terms(self) -> bool:
        return self.selection.phrases or self.prose or bool(self.glossary_terms)

    @property
    def has_document_vectors(self) -> bool:
        return len(self.views) == 1 and self.uses("document")

    @property
    def splits_sentences(self) -> bool:
        return self.sentence_counts or self.uses("sentence")

    @model_validator(mode="after")
    def _possible(self) -> Self:
        dense = self.reduction.method != "none"
        if len(self.views) > 1 and self.reduction.method != "svd":
            raise ValueError("several views need the svd reduction; try --recipe ppmi")
        refinements, first = self.refinements, self.views[0]
        if refinements != Refinements() and not (dense and refinements.center):
            raise ValueError("refinements need dense vectors and --center")
        plain_window = (first.context, first.direction) == ("window", "symmetric") and not (
            first.max_contexts or first.open_class
        )
        if refinements.context_vectors and not (plain_window and self.reduction.method == "svd"):
            raise ValueError(
                "context_vectors needs an svd, and a symmetric window over all words as the "
                "first view; give --context-vectors 0"
            )
        if self.prior and not dense:
            raise ValueError("a prior needs dense vectors; give a number for --dim")
        if dense and self.metric in ("kl", "js"):
            raise ValueError(f"{self.metric} compares rows of counts, so it needs --dim none")
        needs_text = self.sentence_counts or self.selection.phrases or self.selection.min_docs > 1
        if self.uses("table") and (len(self.views) > 1 or needs_text):
            raise ValueError(
                "a table holds no text, so it allows no other view, "
                "no phrases, no min_docs and no sentence_counts"
            )
        if self.uses("table") and self.keep_documents:
            raise ValueError("a table of counts holds no documents for --keep-documents to keep")
        if self.uses("dependency") and self.selection.phrases:
            raise ValueError("phrases would break the arcs of a dependency context")
        return self
