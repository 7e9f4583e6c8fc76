import json

import pytest

from thenq.core.attention import approval
from thenq.core.errors import ThenqError
from thenq.core.sessions.request import Request

SAFE = '{"needsPermission": false}'


@pytest.mark.parametrize("reply", [SAFE, f"\ufeff{SAFE}\r\n", f"```json\n{SAFE}\n```"])
def test_a_plain_verdict_is_read(reply):
    assert approval.verdict(reply.encode()).needs_permission is False


UNCLEAR = [
    *("", "yes", "{}", f"[{SAFE}]", f"It says {SAFE}, but no.", SAFE + SAFE, SAFE + " " * 8000),
    *(SAFE.replace("false", other) for other in ('"false"', "0", "null", 'true, "needsPermission": false')),
]


def test_any_other_reply_is_unclear():
    for reply in UNCLEAR:
        with pytest.raises(ThenqError, match="unclear"):
            approval.verdict(reply.encode())


def test_a_request_goes_whole_or_not_at_all():
    request = Request(tool="Bash", subject="cat", detail='cat \\@a "ü"\n\0')
    assert json.loads(approval.question(request, "claude", "/p"))["detail"] == request.detail
    with pytest.raises(ThenqError, match="longer than 20,000"):
        approval.question(Request(tool="Bash", subject="", detail="x" * 20_000), "claude", "/p")
