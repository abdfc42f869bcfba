"""Books and PGN, judged by polyglot and python-chess."""

import random
import subprocess
import xml.etree.ElementTree as ET

import chess.engine
import chess.polyglot

import chess
from harness import GNUCHESS_BOOK, TABIYA, find, probe, random_games, read_games, tabiya, write_games


def entries(path):
    with chess.polyglot.open_reader(path) as book:
        return sorted((entry.key, entry.raw_move, entry.weight) for entry in book)


def nodes(game):
    waiting = [(game, game.board())]
    while waiting:
        node, board = waiting.pop()
        for child in node.variations:
            yield board, child.move
            after = board.copy(stack=False)
            after.push(child.move)
            waiting.append((child, after))


def test_gnuchess_book_reads_as_python_chess_reads_it():
    rng, seen, board, castlings = random.Random(1), set(), chess.Board(), 0
    with chess.polyglot.open_reader(GNUCHESS_BOOK) as book:
        while len(seen) < 2500:
            expected = list(book.find_all(board))
            if board.epd() not in seen:
                seen.add(board.epd())
                found = probe("--book", GNUCHESS_BOOK, "--fen", board.fen(en_passant="xfen"))["moves"]
                assert {m["uci"]: m["weight"] for m in found} == {e.move.uci(): e.weight for e in expected}
                castlings += any(board.is_castling(entry.move) for entry in expected)
            if expected:
                board.push(rng.choices(expected, [entry.weight for entry in expected])[0].move)
            else:
                board.reset()
    assert castlings > 100


def test_build_gives_polyglots_entries():
    special = "1. e4 e5 2. d4 exd4 3. e5 Qe7 4. Nf3 d5 5. Bd3 a5 6. O-O a4 7. b4 axb3 8. h3 bxa2 9. h4 axb1=N *\n\n"
    write_games("games.pgn", [*random_games(1500, 40), *[f'[Event "?"]\n[Result "*"]\n\n{special}'] * 3])
    arguments = ["make-book", "-pgn", "games.pgn", "-bin", "theirs.bin", "-max-ply", "30", "-min-game", "3"]
    subprocess.run([find("polyglot"), *arguments], check=True, capture_output=True)
    tabiya("build", "games.pgn", "-o", "ours.bin", "--max-ply", 30, "--min-games", 3)
    assert entries("ours.bin") == entries("theirs.bin")
    assert len(entries("ours.bin")) > 300
    assert 0xEE1E6F8EB6EEB743 in {key for key, _, _ in entries("ours.bin")}


def test_polyglot_and_python_chess_play_from_an_exported_library():
    tabiya("export", "-o", "all.bin")
    tabiya("export", "--opening", "bongcloud", "-o", "odd.bin")
    with chess.polyglot.open_reader("all.bin") as book:
        assert len(book) > 100_000
        assert book.find(chess.Board()).move.uci() == "e2e4"
    command = [find("polyglot"), "-noini", "-ec", TABIYA, "-pg", "Book=true", "-pg", "BookFile=odd.bin"]
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        board = chess.Board()
        for _ in range(3):
            board.push(engine.play(board, chess.engine.Limit(time=0.1)).move)
    assert board.peek().uci() == "e1e2"


def test_exported_pgn_holds_every_line_and_every_entry():
    tabiya("export", "-o", "lines.pgn")
    lines = read_games("lines.pgn")
    assert len(lines) >= 3800
    assert all({"ECO", "Opening"} <= set(game.headers) for game in lines)
    tabiya("build", "lines.pgn", "-o", "black.bin", "--repertoire", "black")
    tabiya("export", "--book", "black.bin", "-o", "tree.pgn")

    def black_moves(games):
        return {(board.epd(), move) for game in games for board, move in nodes(game) if board.turn == chess.BLACK}

    assert black_moves(read_games("tree.pgn")) == black_moves(lines)


def test_classify_keeps_the_games():
    games = list(random_games(200, 30, choices=20))
    write_games("games.pgn", games)
    write_games("named.pgn", [tabiya("classify", "games.pgn").stdout])
    for game, named in zip(games, read_games("named.pgn"), strict=True):
        assert named.headers.pop("ECO")
        assert named.headers.pop("Opening")
        assert str(named) == str(game)


def test_a_gigabyte_book_is_not_read_into_memory():
    with open("huge.bin", "wb") as book:
        book.seek((1 << 30) - 16)
        book.write(bytes.fromhex("463b96181691fc9c 0210 0001 00000000"))
    with chess.engine.SimpleEngine.popen_uci([TABIYA, "--book", "huge.bin"]) as engine:
        assert engine.play(chess.Board(), chess.engine.Limit(depth=1)).move.uci() == "a2a3"
        with open(f"/proc/{engine.transport.get_pid()}/io") as counters:
            assert int(counters.readline().split()[1]) < 1 << 20


def test_svg_is_well_formed_and_arrows_follow_shares():
    tabiya("add", "<a href='x'>&\x07", "--moves", "e4 c5")
    svg = ET.fromstring(tabiya("show", "href", "--format", "svg").stdout)
    widths = [float(line.get("stroke-width")) for line in svg.iter("{http://www.w3.org/2000/svg}line")]
    shares = [move["share"] for move in probe("--moves", "e4 c5")["moves"] if move["share"] >= 0.01]
    assert len(widths) == len(shares)
    assert abs(widths[1] / widths[0] - shares[1] / shares[0]) < 0.01
    assert svg[0].text == "<a href='x'>&"
