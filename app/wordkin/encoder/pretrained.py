"""Which encoders `general` means, and getting one from a folder or the Hugging Face Hub.

Nothing else in a build needs the network.
"""

import re
from pathlib import Path
from typing import NamedTuple

from wordkin.encoder.converting import GRAPHS, NEEDED, WEIGHTS, Kind, convert, is_bert, network_file
from wordkin.encoder.files import EncoderFiles
from wordkin.errors import InputError, PriorUnavailable

HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(.+))?")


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


def general(language: str) -> General:
    return _ENGLISH if language == "en" else General(_MULTILINGUAL, _MULTILINGUAL, None)


def fetch(location: str, kind: Kind = "encoder") -> EncoderFiles:
    """`location` is a folder, OWNER/NAME or OWNER/NAME@REVISION."""
    if (folder := Path(location).expanduser()).is_dir():
        return convert(folder, kind, folder.resolve().name)
    if not (match := HUB_ID.fullmatch(location)):
        raise InputError(
            f"There is no {kind} {location!r}. Give a folder or a Hugging Face model as OWNER/NAME."
        )
    folder = _download(match[1], match[2])
    return convert(folder, kind, match[1], revision=folder.name)


def _download(repository: str, revision: str | None) -> Path:
    """The folder of its files, which is named after their commit."""
    from huggingface_hub import snapshot_download

    def download(*patterns: str) -> Path:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=[*patterns]))

    needs = f"The Hugging Face model {repository} is needed ({NEEDED})"
    remedy = "Nothing was published. --prior and --reranker also take a folder with those files."
    try:
        folder = download("*.json", f"*Dense/{WEIGHTS}")
        for network in (WEIGHTS, *GRAPHS) if is_bert(folder) else GRAPHS:
            folder = download("*.json", f"{network}*")  # a large graph has its data beside it
            if network_file(folder):
                return folder
    except Exception as error:  # the client lets its HTTP library's own errors through
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PriorUnavailable(f"{needs}, and the download failed ({cause}). {remedy}") from error
    raise PriorUnavailable(f"{needs}, and not all of that could be had. {remedy}")
