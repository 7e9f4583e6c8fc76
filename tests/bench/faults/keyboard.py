"""A terminal's input, entered in the ledger with the state in which it was read.

A change of state is followed by a query to tmux, whose answer comes back in line with the keys. So a key behind the
answer was sent when tmux had the new screen, and a key ahead of it was already on its way: that is the race.
No clock takes part in telling the two apart.
"""

import contextlib
import os
import re
import time

_TOKEN = re.compile(
    rb"(?P<paste>(?:\x1b\[200~.*?\x1b\[201~)+)|\x1b\[(?P<answer>\d+;\d+)R|\x1b\[(?!200~)[0-?]*[@-~]|\x1b(?=[^[])|[^\x1b]",
    re.S,
)


class Keyboard:
    def __init__(self, ledger, row, **identity):
        """`row` tells its answers from those of another program on the same terminal."""
        self._ledger, self._row, self._identity = ledger, row, identity
        self._descriptor = os.open(os.ttyname(0), os.O_RDONLY | os.O_NONBLOCK)
        self._unread, self._column, self._timed = b"", 0, None
        self.state, self.shown = "free", True

    def fileno(self):
        return self._descriptor

    def change(self, state, draw=lambda: None, timed_as=None):
        began = time.monotonic()
        draw()
        self.state, self.shown, self._column = state, False, self._column % 90 + 1
        self._timed = timed_as and (timed_as, began)
        # The answer is the cursor's position, which thereby names the query.
        os.write(1, f"\x1b7\x1b[{self._row};{self._column}H\x1b[6n\x1b8".encode())

    def read(self):
        """Pastes, as their text, and single keys."""
        with contextlib.suppress(BlockingIOError):
            self._unread += os.read(self._descriptor, 1 << 16)
        while token := _TOKEN.match(self._unread):
            self._unread = self._unread[token.end() :]
            if token["answer"] is None:
                text = re.sub(rb"\x1b\[20[01]~", b"", token[0]).decode(errors="replace")
                self._ledger.add("keys", text=text, state=self.state, shown=self.shown, **self._identity)
                yield text
            elif token["answer"].decode() == f"{self._row};{self._column}":
                self.shown = True
                if self._timed:
                    self._ledger.add("window", key=self._timed[0], seconds=time.monotonic() - self._timed[1])
