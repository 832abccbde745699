"""manifest.json: what a version holds, and how it was made."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from wordkin.recipe import Convention, Criterion, Recipe
from wordkin.text.language import Language, language_of
from wordkin.text.tokenizer import Tokenizer

FORMAT_VERSION = 3

PartName = Literal[
    "vocabulary",
    "terms",
    "vectors",
    "index",
    "neighbors",
    "forms",
    "grouped_neighbors",
    "relations",
    "opposites",  # format 2; read as relations
    "weighted",
    "window_counts",
    "adjacent_counts",
    "sentence_counts",
    "document_counts",
    "dependency_counts",
    "table_counts",
    "documents",
    "kept_documents",
    "archive_index",
    "search",
    "topics",
    "prior",
    "encoder",
    "reranker",
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class StoredFile(Record):
    size: int
    sha256: str


class CorpusFigures(Record):
    tokens: int  # every token, in the vocabulary or not
    types: int
    units: int
    documents: int
    sentences: int | None = None
    files: int
    digest: str


class Spectrum(Record):
    """The leading singular values, and what share of the whole matrix they make up."""

    values: list[float]
    kept: int
    squared_total: float
    unsquared_total: float | None  # an update does not estimate it
    unsquared_total_is_estimate: bool
    criterion: Criterion | None = None  # set where `--dim auto` chose `kept`
    convention: Convention | None = None


class Lineage(Record):
    """The version that an update started from, and how near the shared words stayed."""

    version: str
    mean_cosine: float | None


class PriorRecord(Record):
    """The encoder or model that a build started from."""

    name: str
    revision: str  # a commit on the Hub, a digest of a folder's files, or a model's version
    weight: float
    general_words: int  # they end the vocabulary, with count 0


class Summary(Record):
    """What a build reports about itself. Imported vectors have no recipe and no corpus."""

    tokenizer: Tokenizer
    recipe: Recipe | None = None
    corpus: CorpusFigures | None = None
    words: int
    dim: int | None = None
    spectrum: Spectrum | None = None
    mutual_information: float | None = None  # of the first view's counts, in bits
    prior: PriorRecord | None = None
    updated_from: Lineage | None = None
    timings: dict[str, float] = {}
    warnings: list[str] = []

    @property
    def corpus_words(self) -> int:
        """How many words come before a prior's general ones."""
        return self.words - (self.prior.general_words if self.prior else 0)

    @property
    def language(self) -> Language:
        tokenizer = self.tokenizer
        return self.recipe.language if self.recipe else language_of(tokenizer, tokenizer.language)


class Manifest(Summary):
    format_version: int
    created: datetime
    space_id: str
    slim: bool = False  # a copy without the counts and documents that its recipe names
    # A word matches only in the letter case that it has in the model. Embeddings depend on this.
    exact_spellings: bool = False
    merged_phrases: bool = False  # they replace their words in a text; embeddings depend on this
    parts: dict[PartName, dict[str, StoredFile]]

    @property
    def size(self) -> int:
        return sum(file.size for files in self.parts.values() for file in files.values())
