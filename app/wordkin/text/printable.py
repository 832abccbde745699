"""Users' words and file names, made safe to show on a terminal or to write on a line of a file."""

import re

# Controls, line separators, the overrides that reverse text, and a file name's undecodable bytes.
# Joiners and no-break spaces are part of words, and stay.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""With each such character spelt as its escape, such as \x1b, so that none is lost."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
