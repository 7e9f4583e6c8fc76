"""One file in which every party of a campaign writes down what happened to it."""

import json
import os
import re
from pathlib import Path

NOTE = re.compile(r"note-\d{5}")


class Ledger:
    def __init__(self, home):
        path = Path(home, "ledger.jsonl")
        self._writer = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._path, self._offset = path, 0

    def add(self, kind, **fields):
        os.write(self._writer, json.dumps({"kind": kind, **fields}).encode() + b"\n")

    def news(self):
        """The entries since the last call."""
        with self._path.open("rb") as file:
            file.seek(self._offset)
            whole = b"".join(file.read().rpartition(b"\n")[:2])
        self._offset += len(whole)
        return [json.loads(line) for line in whole.splitlines()]

    def close(self):
        os.close(self._writer)
