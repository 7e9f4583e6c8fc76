"""Running the command that judges a permission request."""

import shlex
from collections.abc import Callable
from tempfile import NamedTemporaryFile

from thenq.agents import registry
from thenq.core.attention import approval
from thenq.core.errors import ThenqError
from thenq.store.settings.schema import Settings
from thenq.system import paths
from thenq.system.process import user_command


def ask(settings: Settings, question: str, abandon: Callable[[], bool]) -> approval.Verdict:
    """It runs in a folder of thenq's, so that no file of the repository has a say."""
    command = settings.auto_approve_command.strip() or shlex.join(registry.DEFAULT.verifier(approval.INSTRUCTIONS))
    # What a command written for CCManager reads.
    variables = {"DEFAULT_PROMPT": f"{approval.INSTRUCTIONS}\n\n{question}", "TERMINAL_OUTPUT": question}
    with NamedTemporaryFile(buffering=0) as given, NamedTemporaryFile() as printed:
        given.write(f"{question}\n".encode())
        script = f"exec <{shlex.quote(given.name)} >{shlex.quote(printed.name)}\n{command}"
        seconds = settings.auto_approve_timeout
        ran = user_command.capture(script, str(paths.folder("verifier")), seconds, variables, abandon)
        reply = printed.read(approval.MAX_REPLY_BYTES + 1)
    if ran.code is None:
        raise ThenqError(f"The verifier was ended after {seconds:g} s.")
    if ran.code:
        words = (ran.output.strip() or reply.decode(errors="replace"))[-200:]
        raise ThenqError(f"The verifier failed (exit status {ran.code}). {words}")
    return approval.verdict(reply)
