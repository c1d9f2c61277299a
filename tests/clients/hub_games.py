"""Plays whole games through the pydraughts that is installed: hub_games.py PATH/TO/shashki."""

import sys
import threading
from importlib.metadata import version

import draughts
from draughts.engine import HubEngine, Limit

IS_OLD = version("pydraughts").startswith("0.5.")
CLOCK = Limit(time=0.3, inc=0.005)


def start_engine(variant):
    engine = HubEngine([sys.argv[1], "hub"])
    engine.configure({"variant": variant, "tt-size": 18})
    if IS_OLD:  # As lidraughts-bot does.
        engine.configure({"initial-time": 60000, "book-ply": 4, "bb-size": 4})
    engine.init()
    return engine


def pushed(board, move):
    legal = board.legal_moves()[0] if IS_OLD else [other.board_move for other in board.legal_moves()]
    assert move.board_move in legal, move.hub_move
    board = board.copy()
    board.push(move.board_move if IS_OLD else move)
    return board


class Pondering:
    """A search on the opponent's time, of the position after the move that the engine expects."""

    def __init__(self, engine, board, guess):
        self.engine, self.guess, self.result = engine, guess, None
        self.thread = threading.Thread(target=self.search, args=(pushed(board, guess),), daemon=True)
        self.thread.start()
        while engine._last_sent != "go ponder":
            assert self.thread.is_alive()
            self.thread.join(0.001)

    def search(self, board):
        self.result = self.engine.play(board, CLOCK, ponder=True)

    def end(self, played):
        hit = played.hub_move == self.guess.hub_move
        assert self.thread.is_alive(), "the move came before the ponder hit"
        (self.engine.ponderhit if hit else self.engine.stop)()
        self.thread.join(60)
        assert self.result is not None
        return self.result if hit else None


def play(variant):
    """The first engine ponders, and the second, a weak one, makes it guess wrong now and then."""
    ponderer, opponent = start_engine(variant), start_engine(variant)
    board = (draughts.Game if IS_OLD else draughts.Board)(variant)
    result, hits, misses = None, 0, 0
    while not board.is_over():
        result = result or ponderer.play(board, CLOCK, ponder=False)
        assert "score" in result.info
        board = pushed(board, result.move)
        if board.is_over():
            break
        goes_on = result.ponder and not pushed(board, result.ponder).is_over()
        pondering = Pondering(ponderer, board, result.ponder) if goes_on else None
        reply = opponent.play(board, Limit(depth=1), ponder=False).move
        board = pushed(board, reply)
        result = pondering and pondering.end(reply)
        hits, misses = hits + bool(result), misses + bool(pondering and not result)
    for engine in (ponderer, opponent):
        engine.quit()
        engine.p.communicate(timeout=60)
    assert hits > 0 and misses > 0
    print(f"pydraughts {version('pydraughts')}, {variant}: {len(board.move_stack)} plies, {hits} hits, {misses} misses")


if __name__ == "__main__":
    play("russian")
    play("brazilian")
