"""Raised numbers, which would fuse with the text before them."""

import re

_NUMBERS = re.compile(r"[-−+]?\d{1,3}(?:[,–-] ?\d{1,3})*")
_BEFORE_NOTE = re.compile(r"""(?:[^\W\d_]{3}|[.,;:!?”’"»]|[^\W\d_]{2}\))\Z""")


def superscript(before: str, raised: str) -> str:
    """How raised text is written after `before`: a note's number not at all, an exponent with ^."""
    if not _NUMBERS.fullmatch(number := raised.strip()):
        return raised
    if _BEFORE_NOTE.search(before[-3:]):
        return raised.replace(number, "")
    return raised.replace(number, f"^{number}") if before[-1:].strip() else f"{raised} "
