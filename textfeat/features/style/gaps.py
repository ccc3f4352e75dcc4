"""The white space between words, without the traces of line wrapping."""

import re

_SPACE = re.compile(r"\s+")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|\u2029")
# Chinese has no spaces, so a line may wrap on either side of any mark.
_WRAPPED_MARK = re.compile(" ?([\u3001-\u303f\uff01-\uff65]) ?")


def unwrapped(gap: str) -> str:
    """With a line break for each paragraph break, and one space for any other white space."""
    gap = _SPACE.sub(lambda space: "\n" if _BLANK_LINE.search(space[0]) else " ", gap)
    return _WRAPPED_MARK.sub(r"\1", gap)
