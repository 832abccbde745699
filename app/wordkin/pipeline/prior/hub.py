"""Fetching an encoder from the Hugging Face Hub. Nothing else in a build needs the network."""

from pathlib import Path

from wordkin.errors import PriorUnavailable, import_extra
from wordkin.pipeline.prior.encoder import GRAPHS, POOLING, TOKENIZER, find_graph


def download(repository: str, revision: str | None) -> Path:
    """The folder of its files, which is named after their commit."""
    hub = import_extra("huggingface_hub", "prior")
    wanted = [TOKENIZER, POOLING, *GRAPHS, *(f"{graph}_data" for graph in GRAPHS)]
    needs = f"The prior needs {TOKENIZER} and {GRAPHS[0]} of the Hugging Face model {repository}"
    remedy = "Nothing was published. --prior also takes a folder that holds those files."
    try:
        folder = Path(hub.snapshot_download(repository, revision=revision, allow_patterns=wanted))
    except Exception as error:  # the client lets its HTTP library's own errors through
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PriorUnavailable(f"{needs}, and the download failed ({cause}). {remedy}") from error
    if not (find_graph(folder) and (folder / TOKENIZER).is_file()):
        raise PriorUnavailable(f"{needs}, and they could not both be had. {remedy}")
    return folder
