"""A reader of .tbk books, written from docs/tbk.md. The tests judge that page and the writer by it."""

import bisect
import io
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chess

Facts = dict[str, Any]


class Fields(io.BytesIO):
    def fixed(self, size: int) -> int:
        return int.from_bytes(self.read(size), "little")

    def number(self) -> int:
        number, shift = 0, 0
        while True:
            byte = self.fixed(1)
            number |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return number

    def text(self) -> str:
        return self.read(self.number()).decode()

    def value(self) -> Facts:
        score, nodes = self.number(), self.number()
        amount = -(score >> 2) if score & 2 else score >> 2
        return {"mate" if score & 1 else "cp": amount, "nodes": (nodes >> 3) * 10 ** (nodes & 7)}

    def is_done(self) -> bool:
        return self.tell() == len(self.getvalue())


class Book:
    def __init__(self, path: str | Path) -> None:
        self.bytes = Path(path).read_bytes()
        magic, version, size, *rest = struct.unpack_from("<8sII6QII", self.bytes)
        self.positions, self.moves, self.fingerprint, self.end, notes, length, notes_crc, header_crc = rest
        assert (magic, version, size, length) == (b"\x89TBK\r\n\x1a\n", 1, 72, len(self.bytes))
        assert (zlib.crc32(self.bytes[:68]), zlib.crc32(self.bytes[notes:])) == (header_crc, notes_crc)
        self.notes = self.bytes[notes:].decode()
        lines = [line.split(" ", 1) for line in self.notes.splitlines()]
        self.engines = [value for name, value in lines if name == "engine"]
        self.index = list(struct.iter_unpack("<QQI", self.bytes[self.end : notes]))

    def record_bytes(self) -> bytes:
        return self.bytes[72 : self.end]

    def block(self, number: int) -> Iterator[tuple[int, bytes]]:
        first, start, crc = self.index[number]
        after, end, _ = self.index[number + 1] if number + 1 < len(self.index) else (1 << 64, self.end, 0)
        assert zlib.crc32(struct.pack("<QQ", first, after - 1) + self.bytes[start:end]) == crc
        fields = Fields(self.bytes[start:end])
        while not fields.is_done():
            yield fields.fixed(8), fields.read(fields.number())

    def find(self, key: int) -> Facts | None:
        number = bisect.bisect_right(self.index, key, key=lambda entry: entry[0]) - 1
        return next((self.record(body) for found, body in self.block(number) if found == key), None)

    def records(self) -> dict[int, Facts]:
        return {key: self.record(body) for number in range(len(self.index)) for key, body in self.block(number)}

    def search(self, fields: Fields) -> Facts:
        search = {"best": fields.fixed(2), **fields.value(), "engine number": fields.number()}
        return {**search, "engine": self.engines[search["engine number"]]}

    def record(self, body: bytes) -> Facts:
        fields = Fields(body)
        flags = fields.number()
        record: Facts = {"evaluation": self.search(fields) if flags & 1 else None, "moves": {}}
        record["alternatives"] = [self.search(fields) for _ in range(fields.number() if flags & 2 else 0)]
        record["name"] = fields.text() if flags & 4 else None
        record["name is inherited"] = bool(flags & 8)
        readers: dict[str, Callable[[], object]] = {
            "results": lambda: (fields.number(), fields.number(), fields.number()),
            "old": fields.number,
            "rows": fields.number,
            "weight": fields.number,
            "mark": fields.number,
            "comment": fields.text,
            "value": fields.value,
            "unfinished": fields.number,
            "weighted by hand": lambda: True,
            "removed": lambda: True,
        }
        while not fields.is_done():
            move, flags = fields.fixed(2), fields.number()
            present = [name for bit, name in enumerate(readers) if flags >> bit & 1]
            record["moves"][move] = {name: readers[name]() for name in present}
        return record


def packed(board: chess.Board, move: chess.Move) -> int:
    """As in Polyglot, castling is the king taking its own rook."""
    to = chess.Move.from_uci(board.uci(move, chess960=True)).to_square
    return (move.promotion - 1 if move.promotion else 0) << 12 | move.from_square << 6 | to
