"""A reader of .tbk books that is written from docs/tbk.md alone, to judge that page and the writer."""

import bisect
import io
import struct
import zlib
from pathlib import Path


class Fields(io.BytesIO):
    def fixed(self, form):
        return struct.unpack(form, self.read(struct.calcsize(form)))[0]

    def number(self):
        number, shift = 0, 0
        while True:
            byte = self.fixed("B")
            number |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return number

    def text(self):
        return self.read(self.number()).decode()

    def value(self):
        score, nodes = self.number(), self.number()
        amount = -(score >> 2) if score & 2 else score >> 2
        return {"mate" if score & 1 else "cp": amount, "nodes": (nodes >> 3) * 10 ** (nodes & 7)}

    def is_done(self):
        return self.tell() == len(self.getvalue())


class Book:
    def __init__(self, path):
        self.bytes = Path(path).read_bytes()
        magic, version, size, *rest = struct.unpack_from("<8sII6QII", self.bytes)
        self.positions, self.moves, self.fingerprint, self.end, notes, length, notes_crc, header_crc = rest
        assert (magic, version, size, length) == (b"\x89TBK\r\n\x1a\n", 1, 72, len(self.bytes))
        assert (zlib.crc32(self.bytes[:68]), zlib.crc32(self.bytes[notes:])) == (header_crc, notes_crc)
        lines = [line.split(" ", 1) for line in self.bytes[notes:].decode().splitlines()]
        self.engines = [value for name, value in lines if name == "engine"]
        self.index = list(struct.iter_unpack("<QQI", self.bytes[self.end : notes]))

    def block(self, number):
        first, start, crc = self.index[number]
        after, end, _ = self.index[number + 1] if number + 1 < len(self.index) else (1 << 64, self.end, 0)
        assert zlib.crc32(struct.pack("<QQ", first, after - 1) + self.bytes[start:end]) == crc
        fields = Fields(self.bytes[start:end])
        while not fields.is_done():
            yield fields.fixed("<Q"), fields.read(fields.number())

    def find(self, key):
        number = bisect.bisect_right(self.index, key, key=lambda entry: entry[0]) - 1
        return next((self.record(body) for found, body in self.block(number) if found == key), None)

    def records(self):
        return {key: self.record(body) for number in range(len(self.index)) for key, body in self.block(number)}

    def search(self, fields):
        return {"best": fields.fixed("<H"), **fields.value(), "engine": self.engines[fields.number()]}

    def record(self, body):
        fields = Fields(body)
        flags = fields.number()
        record = {"evaluation": self.search(fields) if flags & 1 else None, "moves": {}}
        record["alternatives"] = [self.search(fields) for _ in range(fields.number() if flags & 2 else 0)]
        record["name"] = fields.text() if flags & 4 else None
        readers = {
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
            move, flags = fields.fixed("<H"), fields.number()
            record["moves"][move] = {name: read() for bit, (name, read) in enumerate(readers.items()) if flags >> bit & 1}
        return record


def packed(move):
    """A python-chess move as Polyglot packs it. Castling must be written as the king taking its rook."""
    return (move.promotion - 1 if move.promotion else 0) << 12 | move.from_square << 6 | move.to_square
