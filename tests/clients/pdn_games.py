"""Reads our PDN with the pydraughts that is installed: pdn_games.py PATH/TO/shashki."""

import random
import subprocess
import sys

from draughts import Board, Move
from draughts.PDN import PDNReader, PDNWriter

ANNOTATED = """
[White "Иванов"]
[Result "1-0"]
{Before 1. c3-d4 :) } 1. c3-d4!? $14 {1-0 or * or 1/2-1/2, (see 2. d4:f6} 1... f6-e5?? (1... b6-a5 {a {b}
2. d4-c5 (2. b2-c3)) 2. d4:f6 {two
[lines] 2-0} 2... g7:e5 {[%eval 0.10]} *

[FEN "B:Wc3,e3:Bd6,f6"]
1... d6-c5 {Black begins} 2. e3-f4 f6-g5 3. f4:h6 *

[FEN "W:Wh6:Bg7,c5,d2,a7"]
1. h6:f8:b4:e1 a7-b6 *

[FEN "W:WKd2:Bf6,c5,e5,e3"]
1. d2:f4:d6:a3 *

[FEN "W:WKd2:Bf6,c5,e5,e3"]
1. d2:g5:e7:a3 *
"""


def shashki_pdn(text, *flags):
    command = [sys.argv[1], "pdn", "-", *flags]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def random_game(variant, seed):
    """pydraughts writes it, so this also shows that we read what it writes."""
    choose, board = random.Random(seed).choice, Board(variant)
    while not board.is_over() and len(board.move_stack) < 60:
        board.push(choose(board.legal_moves()))
    return PDNWriter("", board=board).pdn_text


def pieces(fen):
    side, *lists = fen.split(":")
    return side, {own[0]: set(own[1:].split(",")) for own in lists}


def main():
    variants = ("russian", "brazilian")
    text = ANNOTATED + "".join(random_game(variant, seed) for variant in variants for seed in range(3))
    games = PDNReader(pdn_text=shashki_pdn(text, "--pdn-style", "pydraughts")).games
    for game, last in zip(games, shashki_pdn(text, "--final").splitlines(), strict=True):
        board = Board(game.variant, game.tags.get("FEN", "startpos"))
        for move in game.moves:
            board.push(Move(board, pdn_move=move))
        assert pieces(board.fen) == pieces(last), game.pdn_text
    assert games[0].tags["White"] == "Иванов"
    assert games[1].tags["FirstMove"] == "1... d6-c5 {Black begins}"
    print(f"pydraughts read {len(games)} games")


if __name__ == "__main__":
    main()
