"""A seat's shell: it runs the agent as a job, and keeps the terminal for a while whenever that stops or dies.

It prints no prompt, so the screen goes on showing the agent's input box. Usage: shell.py SEAT SEED
"""

import json
import os
import random
import select
import signal
import sys
import termios
import time
import tty
from pathlib import Path

from bench.faults.keyboard import Keyboard
from bench.faults.ledger import Ledger


def start(seat):
    command = json.loads((Path.home() / f"{seat}.command").read_text())
    if (pid := os.fork()) == 0:
        os.setpgid(0, 0)
        os.tcsetpgrp(0, os.getpid())
        signal.signal(signal.SIGTTOU, signal.SIG_DFL)
        os.execvp(command[0], command)
    return pid


def keep_terminal(keyboard, seconds):
    os.tcsetpgrp(0, os.getpgrp())
    modes = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    keyboard.change("shell")
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline or not keyboard.shown:
        select.select([keyboard], [], [], 0.1)
        list(keyboard.read())
    termios.tcsetattr(0, termios.TCSANOW, modes)


def main(seat, seed):
    chance, ledger = random.Random(seed), Ledger(Path.home())
    keyboard = Keyboard(ledger, 2, seat=seat)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    while True:
        ledger.add("started", seat=seat, pid=(pid := start(seat)))
        while os.WIFSTOPPED(os.waitpid(pid, os.WUNTRACED)[1]):
            keep_terminal(keyboard, chance.uniform(0.2, 1.5))
            os.tcsetpgrp(0, pid)
            os.kill(pid, signal.SIGCONT)
        keep_terminal(keyboard, chance.uniform(0.2, 1.5))


main(*sys.argv[1:])
