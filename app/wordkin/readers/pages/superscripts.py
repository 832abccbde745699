"""Raised numbers, which would fuse with the text before them."""

import re

RAISED = "\ufdd1{}\ufdd2"  # noncharacters, which no text holds
_RAISED = re.compile(RAISED.format("([^\ufdd1\ufdd2]*)"))
_NUMBERS = re.compile(r"[-−+]?\d{1,3}(?:[,–-] ?\d{1,3})*")
_BEFORE_NOTE = re.compile(r"""(?:[^\W\d_]{3}|[.,;:!?”’"»]|[^\W\d_]{2}\))\Z""")


def superscript(before: str, raised: str) -> str:
    """How raised text is written after `before`: a note's number not at all, an exponent with ^."""
    if not _NUMBERS.fullmatch(number := raised.strip()):
        return raised
    if _BEFORE_NOTE.search(before[-3:]):
        return raised.replace(number, "")
    return raised.replace(number, f"^{number}") if before[-1:].strip() else f"{raised} "


def with_superscripts(text: str) -> str:
    """Rewrite the stretches that are marked as in `RAISED`."""
    if RAISED[0] not in text:
        return text
    text = text.replace(RAISED[-1] + RAISED[0], "")  # a number may be split over several runs

    def written(raised: re.Match[str]) -> str:
        return superscript(text[max(raised.start() - 3, 0) : raised.start()], raised[1])

    return re.sub(f"[{RAISED[0]}{RAISED[-1]}]", "", _RAISED.sub(written, text))
