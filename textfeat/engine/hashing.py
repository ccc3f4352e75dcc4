"""Counting n-grams by the MurmurHash3 of their names in UTF-8, without spelling the names."""

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Ids, Offsets, kernel
from textfeat.engine.sparse import csr, stack_rows
from textfeat.engine.threads import batches, in_threads
from textfeat.engine.tokens import Tokens
from textfeat.settings import Orders

_SHARD = 2**16  # tokens
_WORD = 2**32 - 1


def count_hashed(
    tokens: Tokens, orders: Orders, joiner: str, width: int, alternate_sign: bool
) -> csr_matrix:
    """scikit-learn's columns and signs. The joiner is one character or none."""
    spellings, (lowest, highest) = tokens.spellings, map(int, orders)
    naming = spellings.values, spellings.offsets, ord(joiner) if joiner else -1, lowest, highest

    def count_shard(rows: slice) -> csr_matrix:
        texts = tokens.ids[rows]
        keys = np.empty(len(texts.values) * (highest - lowest + 1), np.int64)
        ends = np.empty(len(texts.offsets), np.int64)
        _write_keys(texts.values, texts.offsets, *naming, int(width), keys, ends)
        keys[: ends[-1]].sort()
        counts, columns = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.int32)
        filled = _sum_runs(keys, ends, -1 if alternate_sign else 1, counts, columns)
        return csr(counts[:filled], columns[:filled], ends, width)

    return stack_rows(
        in_threads(count_shard, batches(tokens.ids.offsets, _SHARD), "Counting"), width
    )


@kernel
def _write_keys(
    ids: Ids,
    offsets: Offsets,
    codes: Ids,
    edges: Offsets,
    joiner: int,
    lowest: int,
    highest: int,
    width: int,
    keys: Offsets,
    ends: Offsets,
) -> None:
    """A key is an n-gram's row, column and sign. A longer n-gram goes on from a shorter's state."""
    filled = ends[0] = 0
    for row in range(len(offsets) - 1):
        for first in range(offsets[row], offsets[row + 1]):
            state = waiting = size = 0
            for order in range(1, min(highest, offsets[row + 1] - first) + 1):
                token = np.uint32(ids[np.uint64(first + order - 1)])
                start, end = edges[token], edges[np.uint32(token + 1)]
                for at in range(start - (order > 1 and joiner >= 0), end):
                    encoded, length = _utf8(codes[np.uint64(at)] if at >= start else joiner)
                    waiting |= encoded << 8 * (size & 3)
                    if (size & 3) + length >= 4:
                        state ^= _scrambled(waiting)
                        state = ((state << 13 | state >> 19) * 5 + 0xE6546B64) & _WORD
                        waiting >>= 32
                    size += length
                if order >= lowest:
                    digest = state ^ _scrambled(waiting) ^ size
                    digest = (digest ^ digest >> 16) * 0x85EBCA6B & _WORD
                    digest = (digest ^ digest >> 13) * 0xC2B2AE35 & _WORD
                    signed = np.int64(np.int32(digest ^ digest >> 16))
                    column = np.int64(np.uint32(abs(signed)) % np.uint32(width))
                    keys[np.uint64(filled)] = row << 32 | column << 1 | (signed < 0)
                    filled += 1
        ends[row + 1] = filled


@kernel
def _utf8(code: int) -> tuple[int, int]:
    """The bytes, the first of them lowest, and their number."""
    if code < 0x80:
        return code, 1
    last = 0x80 | code & 63
    if code < 0x800:
        return last << 8 | 0xC0 | code >> 6, 2
    last = last << 8 | 0x80 | code >> 6 & 63
    if code < 0x10000:
        return last << 8 | 0xE0 | code >> 12, 3
    return (last << 8 | 0x80 | code >> 12 & 63) << 8 | 0xF0 | code >> 18, 4


@kernel
def _scrambled(block: int) -> int:
    block = block * 0xCC9E2D51 & _WORD
    return (block << 15 | block >> 17) * 0x1B873593 & _WORD


@kernel
def _sum_runs(keys: Offsets, ends: Offsets, negative: int, counts: Ids, columns: Ids) -> int:
    """Leaves out the sums that cancel. Turns `ends` from places in `keys` to those in `counts`."""
    filled = start = total = 0
    for row in range(len(ends) - 1):
        end = ends[row + 1]
        for at in range(start, end):
            key = keys[np.uint64(at)]
            total += negative if key & 1 else 1
            if at + 1 == end or keys[np.uint64(at + 1)] >> 1 != key >> 1:
                counts[np.uint64(filled)], columns[np.uint64(filled)] = total, (key & _WORD) >> 1
                filled, total = filled + (total != 0), 0
        ends[row + 1], start = filled, end
    return filled
