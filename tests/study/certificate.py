"""Checks certificates on the reference model of the rules, from their description in docs/proofs.md.

    PYTHONPATH=../shared/reference python3 certificate.py FILE...

It prints a JSON line for each file: `gap`, which is null if there is none, and `endings`. Those are
the positions where lines end in the tables, each with the results for its mover that will do.
"""

from __future__ import annotations

import json
import struct
import sys
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from rules import Position


class GapError(Exception):
    pass


def require(condition: bool, cause: str) -> None:
    if not condition:
        raise GapError(cause)


def numbers(data: bytes, count: int) -> Iterator[int]:
    number = 0
    for half in [half for byte in data for half in (byte & 15, byte >> 4)][:count]:
        number += half
        if half < 15:
            yield number
            number = 0


def order(position: Position) -> tuple[list[int], list[int]]:
    towers = sorted((rank * 10 + file, tower) for (file, rank), tower in position.board.items())
    masks = [sum(1 << bit for bit, tower in towers if tower[0] in tops) for tops in ("wW", "bB", "WB")]
    digits = ["1" + "".join(str("wbWB".index(piece)) for piece in reversed(tower)) for _, tower in towers]
    return masks, [int(number, 4) for number in digits]


class Claim:
    def __init__(self, variant: str, reach: int, side: str, wins: bool, choices: Iterator[int]) -> None:
        self.giveaway, self.reach = variant == "poddavki", reach
        self.side, self.wins, self.choices = side, wins, choices
        self.done: dict[str, bool] = {}
        self.endings: list[tuple[str, list[str]]] = []

    def check(self, position: Position) -> None:
        fen, is_ours = position.fen(), position.side == self.side
        after = (position.play(move) for move in position.routes())
        options = sorted({next_one.fen(): next_one for next_one in after}.values(), key=order)
        if not options:
            require(is_ours == self.giveaway, f"lost in {fen}")
        elif len(position.board) <= self.reach:
            self.endings.append((fen, ["win" if is_ours else "loss"] + ([] if self.wins else ["draw"])))
        elif is_ours:
            number = 1 if len(options) == 1 else next(self.choices, 0)
            require(1 <= number <= len(options), f"no move in {fen}")
            self.check(options[number - 1])
        elif fen in self.done:
            require(self.done[fen] or not self.wins, f"a repetition in {fen}")
        else:
            self.done[fen] = False
            for option in options:
                self.check(option)
            self.done[fen] = True


def check(data: bytes) -> list[tuple[str, list[str]]]:
    require(data[:12] == b"SHASHPRF\1\0\0\0", "not a certificate")
    require(zlib.crc32(data[:-4]) == int.from_bytes(data[-4:], "little"), "damaged")
    stream, endings = BytesIO(data[12:-4]), []
    variant, fen = (stream.read(int.from_bytes(stream.read(2), "little")).decode() for _ in range(2))
    last_piece_loses, _, reach, claims = stream.read(4)
    require(not last_piece_loses, "the model lacks that rule")
    require(reach < 16, "the model lacks havens")
    for _ in range(claims):
        _, side, wins, count = struct.unpack("<3BQ", stream.read(11))
        claim = Claim(variant, reach, "wb"[side], wins, numbers(stream.read((count + 1) // 2), count))
        claim.check(Position.parse(variant, fen))
        require(next(claim.choices, None) is None, "moves are left over")
        endings += claim.endings
    return endings


if __name__ == "__main__":
    sys.setrecursionlimit(100_000)
    for name in sys.argv[1:]:
        try:
            print(json.dumps({"gap": None, "endings": check(Path(name).read_bytes())}))
        except GapError as gap:
            print(json.dumps({"gap": str(gap), "endings": []}))
