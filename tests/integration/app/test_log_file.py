"""The log takes any bytes, and outlasts what may happen to its file."""

import resource
import subprocess
import sys

_ECHO = """
import os, sys
from thenq.system.process import logs
logs.capture_output("s3cret")
for line in sys.stdin.buffer:
    os.abort() if line == b"crash\\n" else os.write(1, line)
"""


def start(world):
    command = [sys.executable, "-c", _ECHO]
    return world.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)


def say(child, line):
    """A line is echoed once the log has had it."""
    child.stdin.write(line)
    assert child.stderr.readline() == line


def test_bytes_pass_unchanged_and_a_deleted_log_comes_back_with_crashes_in_it(world):
    child, log = start(world), world.data / "thenq.log"
    say(child, odd := b"100%s \xff\xfe \xe6\x97\xa5\r\n")
    assert log.read_bytes() == odd
    log.unlink()
    say(child, b"again\n")
    child.stdin.write(b"crash\n")
    child.wait(30)
    assert log.read_text().startswith("again\nFatal Python error: Aborted")


def test_a_log_that_cannot_grow_holds_up_nobody_and_adds_no_output(world):
    child = start(world)
    say(child, b"started\n")
    resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (5000, 5000))
    for _ in range(100):
        say(child, b"x" * 1000 + b"\n")
    child.stdin.close()
    assert child.wait(30) == 0 and child.stderr.read() == b""
    assert (world.data / "thenq.log").stat().st_size == 5000
