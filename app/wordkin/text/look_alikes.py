"""Words that an encoder takes for alike only because it reads them in the same pieces."""

_SHARED_START = 4  # letters


def looks_like(word: str, other: str) -> bool:
    """Whether one begins as the other does, or ends in it: gay and gayle, mail and blackmail."""
    shorter, longer = sorted((word.lower(), other.lower()), key=len)
    if longer.startswith(shorter) or (len(shorter) >= _SHARED_START and longer.endswith(shorter)):
        return True
    return len(shorter) >= _SHARED_START and longer.startswith(shorter[:_SHARED_START])
