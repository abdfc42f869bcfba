"""A UCI engine that logs what it hears, and has one fault in its first few lives."""

import os
import signal
import sys
import time
from pathlib import Path

import chess

OPTIONS = """option name Hash type spin default 16 min 1 max 64
option name Clear Hash type button
option name Pawn Value type spin default 100 min 1 max 200
option name Book Type type combo default minimal var minimal var varied
option name OwnBook type check default true
option name SyzygyPath type string default <empty>
option name MultiPV type spin default 3 min 1 max 9
option name Ponder type check default false
option name UCI_Chess960 type check default false"""
RATING_OPTIONS = """
option name UCI_LimitStrength type check default false
option name UCI_Elo type spin default 1350 min 1350 max 2850"""


def say(text):
    print(text, flush=True)


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def search(fault, board):
    move = min(board.legal_moves, key=chess.Move.uci)
    if fault == "crash" or (fault == "allergic" and board.piece_at(chess.D4)):
        os._exit(3)
    if fault == "hang":
        hang()
    while fault in ("flood", "junk", "endless"):
        sys.stdout.write({"flood": "info nodes 1\n", "junk": "?!\n", "endless": "x"}[fault] * 1000)
    # However busy the machine, the run cannot end before the test has interrupted it.
    while fault == "stalling" and Path("heard.log").read_text().count("go nodes") > 20 and not Path("go on").exists():
        time.sleep(0.01)
    if fault == "scoreless":
        return move
    if fault == "shallow":
        say(f"info depth 1 score cp 300 nodes 6 pv {move}")
        return move
    if fault == "unstoppable":
        say(f"info depth 1 score cp 30 nodes 6 pv {move}\ninfo nodes 9000000")
        assert sys.stdin.readline() == "stop\n"
        return move
    say(f"info depth 9 seldepth 256 score cp +30 wdl 1 2 997  pv {move}")
    say("info depth 10 score cp 900 lowerbound")
    return {"illegal": "a1a1", "none-move": "(none)"}.get(fault, move)


def main():
    log = Path("heard.log").open("a", buffering=1)  # noqa: SIM115
    log.write(f"start {os.getpid()}\n")
    fault = sys.argv[1] if Path("heard.log").read_text().count("start ") <= int(sys.argv[2]) else "none"
    board, held = chess.Board(), None
    if fault == "unlinked":
        print("error while loading shared libraries: libcudnn.so.9", file=sys.stderr)
        sys.exit(127)
    say("Scripted 1.0, with a banner")
    for line in sys.stdin:
        log.write(line)
        words = line.split()
        if words[0] == "uci":
            if fault == "mute":
                hang()
            options = OPTIONS.replace("UCI_Chess960", "Chess") if fault == "standard-only" else OPTIONS
            say(f"id name Scripted\n{options}{RATING_OPTIONS if fault == 'rated' else ''}\nuciok")
        elif words[0] == "isready":
            say("readyok")
            # Reads no more until the test has filled its pipe.
            while fault == "busy" and not Path("go on").exists():
                time.sleep(0.01)
        elif words[:3] == ["setoption", "name", "SyzygyPath"]:
            say(f"info string tablebases found: {Path(words[4]).is_dir()}")
        elif words[0] == "ucinewgame" and fault == "noisy":
            print("loading\n" * 100_000, file=sys.stderr, flush=True)
        elif words[0] == "position":
            board = chess.Board(" ".join(words[2:8])) if words[1] == "fen" else chess.Board()
            for move in words[words.index("moves") + 1 :] if "moves" in words else []:
                board.push_uci(move)
        elif words[0] == "go":
            held = search(fault, board)
        elif words[0] == "quit":
            return
        if held and words[0] in ("go", "stop", "ponderhit") and not {"ponder", "infinite"} & set(words):
            say(f"bestmove {held}")
            held = None


main()
