"""Writes the packed tables that `src/bundled/table.rs` reads. That file describes their layout."""

import struct
from collections import Counter, defaultdict
from typing import NamedTuple

MAGIC = b"tabiya-packed 1\n"
CHECK_BITS = 32
MAX_ORDER = 12

Entry = tuple[int, ...]


class Token(NamedTuple):
    field: int
    entry: Entry


def code(rank: int, order: int) -> str:
    """The exponential Golomb code."""
    digits = f"{rank + (1 << order):b}"
    return "0" * (len(digits) - order - 1) + digits


class Dictionary:
    """A field's entries, the commonest first, with the order of code that makes them shortest."""

    def __init__(self, uses: Counter[Entry]) -> None:
        self.entries = sorted(uses, key=lambda entry: (-uses[entry], entry))
        bits = [
            sum(uses[entry] * len(code(rank, order)) for rank, entry in enumerate(self.entries))
            for order in range(MAX_ORDER)
        ]
        self.order = bits.index(min(bits))
        self.codes = {entry: code(rank, self.order) for rank, entry in enumerate(self.entries)}

    def section(self) -> bytes:
        return bytes([self.order]) + b"".join(struct.pack(f"<{len(entry)}i", *entry) for entry in self.entries)


def pack(records: dict[int, list[Token]], bucket_bits: int, texts: list[bytes]) -> bytes:
    uses: dict[int, Counter[Entry]] = defaultdict(Counter)
    buckets: list[dict[int, list[Token]]] = [{} for _ in range(1 << bucket_bits)]
    # The longest records are those of the likeliest positions, so they are to be found first.
    for key in sorted(records, key=lambda key: (-len(records[key]), key)):
        bucket, check = divmod(key >> (64 - bucket_bits - CHECK_BITS), 1 << CHECK_BITS)
        if check in buckets[bucket]:
            raise ValueError(f"the key {key:016x} is cut to the same bits as another")
        buckets[bucket][check] = records[key]
        for token in records[key]:
            uses[token.field][token.entry] += 1
    dictionaries = [Dictionary(uses[field]) for field in range(max(uses) + 1)]

    directory, packed = bytearray(), bytearray()
    for found in buckets:
        directory += len(packed).to_bytes(3, "little")
        packed += struct.pack(f"<B{len(found)}I", len(found), *found)
        bits = "".join(dictionaries[field].codes[entry] for tokens in found.values() for field, entry in tokens)
        bits += "0" * (-len(bits) % 8)
        packed += int("0" + bits, 2).to_bytes(len(bits) // 8, "big")
    packed += bytes(8)
    sections = [
        *texts,
        bytes(directory[0::3] + directory[1::3] + directory[2::3]),
        bytes(packed),
        *(dictionary.section() for dictionary in dictionaries),
    ]
    return MAGIC + b"".join(struct.pack("<I", len(section)) + section for section in sections)
