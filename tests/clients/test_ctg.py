"""ChessBase books, which this file writes with python-chess from the format's description."""

import struct
from pathlib import Path

import pytest

import chess
from harness import Gui, probe, tabiya

PIECES = {"p": "11", "n": "1001", "b": "1010", "r": "1011", "q": "10001", "k": "10000"}
GREEN, RED = 0x80, 0x40
# Codes for the side to move, seen as White.
E4, D4, G4, F3, NF3, SHORT, E5_TAKES_D6, K_RIGHT = 0x5F, 0xE6, 0xC8, 0xCB, 0xF3, 0x6B, 0xDE, 0xBE


def key(board):
    board = board if board.turn else board.mirror()
    if not board.castling_rights and chess.square_file(board.king(chess.WHITE)) < 4:
        board = board.transform(chess.flip_horizontal)
    pieces = [board.piece_at(chess.square(file, rank)) for file in range(8) for rank in range(8)]
    bits = "".join(PIECES[piece.symbol().lower()] + "10"[piece.color] if piece else "0" for piece in pieces)
    head, tail = 0, ""
    if board.has_pseudo_legal_en_passant():
        head, tail = 0x20, f"{chess.square_file(board.ep_square):03b}"
    if board.castling_rights:
        head += 0x40
        tail += "".join("01"[bool(board.castling_rights & chess.BB_SQUARES[rook])] for rook in (63, 56, 7, 0))
    tail = tail or "0"
    bits += "0" * (-len(bits + tail) % 8) + tail
    return bytes([head + len(bits) // 8 + 1]) + int(bits, 2).to_bytes(len(bits) // 8)


def entry(moves, codes=(), counts=(0, 0, 0, 0), flags=0, fen=chess.STARTING_FEN):
    """`counts` are the games, and the wins, draws and losses of the side that has just moved."""
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    games, wins, draws, losses = (count.to_bytes(3) for count in counts)
    listed = b"".join(bytes(code) for code in codes)
    return (
        key(board)
        + bytes([1 + len(listed)])
        + listed
        + games
        + losses
        + wins
        + draws
        + bytes(18)
        + bytes([flags, 0, 0])
    )


def write_book(entries):
    page = struct.pack(">HH", len(entries), 4 + len(b"".join(entries))) + b"".join(entries)
    header = bytes.fromhex("00201000 00010001 00001000 7fff7fff") + struct.pack(">IiI", 1, -1, len(entries))
    Path("b.ctg").write_bytes(header.ljust(4096, b"\0") + page.ljust(4096, b"\0"))
    Path("b.cto").write_bytes(struct.pack(">4I", 0x100001, 1, 0, 0) + struct.pack(">i", 0))
    Path("b.ctb").write_bytes(struct.pack(">3I", 0xC0001, 0, 0))


def opening_book():
    write_book(
        [
            entry("", [(E4, 0), (D4, 1), (G4, 2), (F3, 0), (NF3, 0), (0xFF, 0)]),
            entry("e4", [(E4, 6)], (12, 5, 4, 1), GREEN),
            entry("d4", [], (4, 1, 2, 1)),
            entry("g4", [], (9, 9, 0, 0)),
            entry("f3", [], (9, 9, 0, 0), RED | 4),
            entry("Nf3"),
            entry("e4 e5", [], (3, 1, 0, 2)),
        ]
    )


def moves(*arguments):
    return {move["san"]: move for move in probe("--book", "b.ctg", *arguments)["moves"]}


def test_results_marks_and_recommendations():
    opening_book()
    start = moves()
    assert [start["e4"][name] for name in ("games", "wins", "draws", "losses")] == [12, 5, 4, 1]
    assert {san: move["weight"] for san, move in start.items()} == {"e4": 2048, "d4": 256, "Nf3": 8, "g4": 0, "f3": 0}
    assert (start["g4"]["mark"], start["f3"]["comment"]) == ("?", "not for tournament play")
    reply = moves("--moves", "e4")["e5"]
    assert (reply["mark"], reply["wins"], reply["losses"]) == ("?!", 1, 2)
    tabiya("merge", "b.cto", "-o", "b.tbk")
    assert {move["san"]: move for move in probe("--book", "b.tbk")["moves"]} == start
    assert "with 7 positions" in tabiya("check", "b.ctg").stdout


@pytest.mark.parametrize(
    ("fen", "code", "move"),
    [
        ("r3k2r/8/8/8/8/8/8/R3K2R b Qk - 0 1", SHORT, "O-O"),
        ("4k3/8/8/3pP3/8/8/PPPP4/4K3 w - d6 0 1", E5_TAKES_D6, "exd6"),
        ("1k6/p7/8/8/8/8/8/7K b - - 0 1", K_RIGHT, "Ka8"),
    ],
)
def test_turned_and_mirrored_positions(fen, code, move):
    write_book([entry("", [(code, 0)], fen=fen), entry(move, [], (7, 7, 0, 0), fen=fen)])
    assert {san: found["wins"] for san, found in moves("--fen", fen).items()} == {move: 7}


@pytest.mark.parametrize(
    ("name", "damage", "status", "cause"),
    [
        ("b.cto", None, 66, "b.cto: it is missing"),
        ("b.ctb", None, 66, "b.ctb: it is missing"),
        ("b.ctg", lambda old: old[:5000], 65, "cut short"),
        ("b.cto", lambda old: old[:17], 65, "cut short"),
        ("b.cto", lambda old: old[:16] + b"\x7f\0\0\0", 65, "names page"),
        ("b.ctg", lambda old: old[:4096] + b"\xff" * 4096, 65, "page 0"),
    ],
)
def test_damage_is_named_and_never_costs_a_move(name, damage, status, cause):
    opening_book()
    if damage:
        Path(name).write_bytes(damage(Path(name).read_bytes()))
    else:
        Path(name).unlink()
    assert cause in tabiya("probe", "--book", "b.ctg", status=status).stderr
    assert cause in tabiya("check", "b.ctg", status=status).stderr
    with Gui("--book", "b.ctg") as gui:
        output = gui.ask("go depth 1", "bestmove")
    assert any(cause in line for line in output)
    assert chess.Board().parse_uci(output[-1].split()[1])
