"""Fetching an encoder from the Hugging Face Hub. Nothing else in a build needs the network."""

from pathlib import Path

from wordkin.errors import PriorUnavailable, import_extra
from wordkin.pipeline.prior.encoder import LAYOUTS, NEEDED, POOLING, TOKENIZER, encoder_files


def download(repository: str, revision: str | None) -> Path:
    """The folder of its files, which is named after their commit."""
    hub = import_extra("huggingface_hub", "prior")
    needs = f"The prior needs the Hugging Face model {repository} ({NEEDED})"
    remedy = "Nothing was published. --prior also takes a folder that holds those files."
    for layout in LAYOUTS:
        wanted = [TOKENIZER, POOLING, *layout, f"{layout[0]}_data"]
        try:
            folder = Path(
                hub.snapshot_download(repository, revision=revision, allow_patterns=wanted)
            )
        except Exception as error:  # the client lets its HTTP library's own errors through
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise PriorUnavailable(
                f"{needs}, and the download failed ({cause}). {remedy}"
            ) from error
        if encoder_files(folder):
            return folder
    raise PriorUnavailable(f"{needs}, and not all of that could be had. {remedy}")
