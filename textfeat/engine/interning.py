"""Numbering spans of text, so that equal spans get equal numbers."""

import numpy as np

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.ragged import Ragged

_MIXER = 0x5851F42D4C957F2D
_ONES, _HIGH_BITS = 0x0101010101010101, -0x7F7F7F7F7F7F7F80  # in each byte
_CYRILLIC = 0x400
# For each length of a span, its bytes in the two halves of a key.
_MASKS = (-np.tri(17, 16, -1, np.int8)).view(np.int64)


def intern(spans: Ragged, chosen: Ids) -> tuple[Ragged, Ids]:
    """The distinct rows among the chosen, in order of appearance, and the number of each chosen."""
    narrow = np.empty(len(spans.values) // 8 + 4, np.uint64)
    keys = np.empty(2 * len(chosen), np.int64)
    _write_keys(spans.values, spans.offsets, chosen, narrow.view(np.uint8), narrow, keys)
    slots = np.zeros(2 << (len(chosen) * 3 // 4).bit_length(), np.int32)
    ids, firsts = np.empty(len(chosen), np.int32), np.empty(len(chosen), np.int32)
    distinct = _number(spans.values, spans.offsets, chosen, keys, slots, ids, firsts)
    return spans.take(firsts[:distinct]), ids


@kernel
def _write_keys(
    codes: Ids, edges: Offsets, spans: Ids, narrow: Array, eights: Array, keys: Offsets
) -> None:
    """Two integers for each span. `narrow` and `eights` are the same scratch memory.

    Up to 16 ASCII or Cyrillic characters, a byte each, are their own key. That takes no loop, whose
    end would be mispredicted for each word. Any other span has 0 and a hash.
    """
    for at in range(len(codes)):
        code = codes[at]
        narrow[at] = code if code < 128 else code | 128 if code & -128 == _CYRILLIC else 0
    for at in range(len(spans)):
        start, end = edges[np.uint32(spans[at])], edges[np.uint32(spans[at] + 1)]
        masks = np.uint64(min(end - start, 16))
        low, high = _eight(eights, start), _eight(eights, start + 8)
        zeros = (low - _ONES) & ~low & _MASKS[masks, 0] | (high - _ONES) & ~high & _MASKS[masks, 1]
        low, high = low & _MASKS[masks, 0], high & _MASKS[masks, 1]
        if (zeros & _HIGH_BITS != 0) | (end - start > 16):
            low, high = 0, 1
            for place in range(start, end):
                high = (high ^ codes[np.uint64(place)]) * _MIXER + (high >> 32)
        keys[np.uint64(2 * at)], keys[np.uint64(2 * at + 1)] = low, high


@kernel
def _number(
    codes: Ids, edges: Offsets, spans: Ids, keys: Offsets, slots: Ids, ids: Ids, firsts: Ids
) -> int:
    """Writes each span's number, and the first span with each. Returns how many are distinct."""
    distinct = 0
    for at in range(len(spans)):
        low, high = keys[np.uint64(2 * at)], keys[np.uint64(2 * at + 1)]
        slot = low * _MIXER + high
        slot = (slot ^ slot >> 32) * _MIXER >> 32
        while True:
            slot = (slot + 1) & (len(slots) - 1)
            known = slots[np.uint64(slot)] - 1
            if known < 0:
                # The keys already read make room for the keys of the distinct spans.
                known, firsts[distinct] = distinct, spans[at]
                keys[2 * known], keys[2 * known + 1] = low, high
                distinct += 1
                slots[np.uint64(slot)] = distinct
                break
            if (keys[np.uint64(2 * known)] != low) | (keys[np.uint64(2 * known + 1)] != high):
                continue
            if low:
                break
            own, end, other = edges[spans[at]], edges[spans[at] + 1], edges[firsts[known]]
            if edges[firsts[known] + 1] - other == end - own:
                while own < end and codes[np.uint64(own)] == codes[np.uint64(other)]:
                    own, other = own + 1, other + 1
                if own == end:
                    break
        ids[at] = known
    return distinct


@kernel
def _eight(eights: Array, start: int) -> int:
    """The eight bytes from byte `start` on."""
    at, shift = np.uint64(start >> 3), np.uint64(8 * (start & 7))
    return int(np.int64(eights[at] >> shift | eights[at + np.uint64(1)] << (shift ^ 63) << 1))
