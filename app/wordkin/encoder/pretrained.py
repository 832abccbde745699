"""Which encoders `general` means, and getting one from a folder or the Hugging Face Hub.

Nothing else in a build needs the network.
"""

import re
from pathlib import Path
from typing import NamedTuple

from wordkin.encoder.converting import GRAPHS, NEEDED, WEIGHTS, Kind, convert, is_bert, network_file
from wordkin.encoder.files import EncoderFiles
from wordkin.errors import InputError, PriorUnavailable

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(?:@.+)?")


class General(NamedTuple):
    words: str
    passages: str
    reranker: str | None


# Pinned, so that the same text gives the same model next year.
_ENGLISH = General(
    "sentence-transformers/paraphrase-MiniLM-L6-v2@c9a2bfebc254878aee8c3aca9e6844d5bbb102d1",
    "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a",
)
_MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
_MEGABYTES = {**dict.fromkeys(_ENGLISH, 90), _MULTILINGUAL: 480}


def general(language: str) -> General:
    return _ENGLISH if language == "en" else General(_MULTILINGUAL, _MULTILINGUAL, None)


def fetch(location: str, kind: Kind = "encoder") -> EncoderFiles:
    """`location` is a folder, OWNER/NAME or OWNER/NAME@REVISION."""
    if (folder := Path(location).expanduser()).is_dir():
        return convert(folder, kind, folder.resolve().name)
    if not HUB_ID.fullmatch(location):
        raise InputError(
            f"There is no {kind} {location!r}. Give a folder or a Hugging Face model as OWNER/NAME."
        )
    folder = download(location)
    return convert(folder, kind, _parts(location)[0], revision=folder.name)


def not_cached(prior: str, language: str) -> list[str]:
    """The Hub's models that a build with this prior would download."""
    from huggingface_hub import try_to_load_from_cache

    def is_cached(repository: str, revision: str | None) -> bool:
        found = (try_to_load_from_cache(repository, f, None, revision) for f in (WEIGHTS, *GRAPHS))
        return any(isinstance(path, str) for path in found)

    needed = dict.fromkeys(filter(None, general(language))) if prior == "general" else [prior]
    on_hub = (one for one in needed if HUB_ID.fullmatch(one) and not Path(one).is_dir())
    return [location for location in on_hub if not is_cached(*_parts(location))]


def describe(locations: list[str]) -> str:
    """Their names, with their size if it is known."""
    names = ", ".join(_parts(location)[0] for location in locations)
    sizes = [_MEGABYTES.get(location, 0) for location in locations]
    return f"{names} (about {sum(sizes)} MB)" if all(sizes) else names


def _parts(location: str) -> tuple[str, str | None]:
    repository, _, revision = location.partition("@")
    return repository, revision or None


def download(location: str) -> Path:
    """The folder of a Hub model's files, which is named after their commit."""
    from huggingface_hub import snapshot_download

    repository, revision = _parts(location)

    def get(*patterns: str) -> Path:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=[*patterns]))

    needs = f"The Hugging Face model {repository} is needed ({NEEDED})"
    remedy = "Nothing was published. --prior and --reranker also take a folder with those files."
    try:
        folder = get("*.json", f"*Dense/{WEIGHTS}")
        for network in (WEIGHTS, *GRAPHS) if is_bert(folder) else GRAPHS:
            folder = get("*.json", f"{network}*")  # a large graph has its data beside it
            if network_file(folder):
                return folder
    except Exception as error:  # the client lets its HTTP library's own errors through
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PriorUnavailable(f"{needs}, and the download failed ({cause}). {remedy}") from error
    raise PriorUnavailable(f"{needs}, and not all of that could be had. {remedy}")
