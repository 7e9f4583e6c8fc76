"""What a user may type to add a machine, and how ssh is then run."""

import shlex

import pytest

from thenq.core.errors import ThenqError
from thenq.core.machines import bare, machine_of
from thenq.core.remotes import failures
from thenq.core.remotes.remote import Remote, checked
from thenq.system import ssh


@pytest.mark.parametrize(
    ("name", "machine", "rest"),
    [
        ("box:1a2b", "box", "1a2b"),
        ("box:/srv/a:b", "box", "/srv/a:b"),
        ("1a2b", None, "1a2b"),
        ("/srv/a:b", None, "/srv/a:b"),
        ("plan:1a2b", None, "plan:1a2b"),
        ("pool:/srv/a:b", None, "pool:/srv/a:b"),
        ("fix the login: now", None, "fix the login: now"),
    ],
)
def test_a_name_says_its_machine(name, machine, rest):
    assert (machine_of(name), bare(name)) == (machine, rest)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (Remote(" Box ", "me@host\n", " "), Remote("box", "me@host")),
        (Remote("dev-1", "me@host:2222"), Remote("dev-1", "ssh://me@host:2222")),
        (Remote("a.b", "me@fe80::1%eth0"), Remote("a.b", "me@fe80::1%eth0")),
        (Remote("c", "ssh://me@[::1]:22", "~/my bin/thenq"), Remote("c", "ssh://me@[::1]:22", "~/my bin/thenq")),
    ],
)
def test_a_machine_is_taken_as_people_type_it(given, stored):
    assert checked(given) == stored


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        *((Remote(name, "host"), "cannot be a machine's name") for name in ("", "a:b", "../a", "Pool", "x" * 33)),
        *(
            (Remote("box", target), "not an SSH target")
            for target in ("", "-oProxyCommand=x", "ssh host", "a;b", "`a`")
        ),
        (Remote("box", "host", "one\ntwo"), "one line"),
    ],
)
def test_what_is_no_name_or_target_is_refused(given, cause):
    with pytest.raises(ThenqError, match=cause):
        checked(given)


@pytest.mark.parametrize("path", ["/opt/my tools/thenq", "/opt/$(id)/thenq", "/opt/it's/thenq"])
def test_the_path_of_thenq_is_one_word_for_the_shell_there(path):
    remote = Remote("box", "host", path)
    assert shlex.split(ssh.command(remote, ["remote", "bridge"])[-1]) == [path, "remote", "bridge"]
    advice = str(failures.of_mismatch(remote, 0)).split("`")[1]
    assert shlex.split(shlex.split(advice)[2]) == [path, "update", "--apply"]
