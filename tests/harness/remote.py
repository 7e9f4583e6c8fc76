"""A second machine: another throwaway home, behind a real sshd on loopback.

ssh and sshd take the home from /etc/passwd, whatever HOME says. So each runs in a mount namespace of its own, where
that file names the throwaway home and /etc/ssh is empty.
"""

import contextlib
import shlex
import shutil
import subprocess

import psutil

from harness import isolation
from harness.waiting import wait_for
from harness.wire import Wire
from harness.world import World

USER = "me"

_PRIVATE_ACCOUNTS = """mount -n --bind "$0/passwd" /etc/passwd
mount -n --bind "$0/group" /etc/group
mount -n -t tmpfs tmpfs /etc/ssh
"""
# sshd records logins in both folders.
_PRIVATE_RECORDS = """mount -n -t tmpfs tmpfs /var/log
mount -n -t tmpfs -o mode=755 tmpfs /run
mkdir -m 755 /run/sshd
"""


def make_key(world, path):
    """Returns the public key."""
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "throwaway", "-f", path]
    subprocess.run(command, env=world.env, check=True)
    return path.with_suffix(".pub").read_text()


def _give_account(world):
    """Returns its ~/.ssh. In tests/isolate.sh everybody has the id 0."""
    (folder := world.home / ".ssh").mkdir(mode=0o700, exist_ok=True)
    (folder / "passwd").write_text(f"{USER}:*:0:0::{world.home}:/bin/bash\nsshd:*:100:100::/run/sshd:/bin/false\n")
    (folder / "group").write_text(f"{USER}:*:0:\n")
    return folder


def _as_account(world, mounts=_PRIVATE_ACCOUNTS):
    """What to put before a command."""
    return [shutil.which("unshare"), "--mount", "/bin/sh", "-ec", f'{mounts}exec "$@"', str(world.home / ".ssh")]


def give_ssh(world):
    """Once for each world: a key, and an `ssh` that knows only this home."""
    if (world.home / ".ssh/id_ed25519").exists():
        return
    assert shutil.which("ssh"), "ssh is missing. `sh tests/run.sh` installs it."
    folder = _give_account(world)
    make_key(world, folder / "id_ed25519")
    (folder / "config").touch(mode=0o600)
    world.put_program("ssh", f'exec {shlex.join(_as_account(world))} {shutil.which("ssh")} "$@"')


class Box(World):
    """Make it before `near` starts its backend, which must find the `ssh` that this puts on its PATH."""

    def __init__(self, near, host=None):
        super().__init__()
        self.near = near
        self.name = None
        self._sshd = isolation.tools() / "sshd"
        assert (self._sshd / "bin/sshd").exists(), "sshd is missing. `sh tests/run.sh` installs it."
        self._servings = []
        self.wire = Wire(self._start_sshd)
        self.cut, self.mend, self.freeze = self.wire.cut, self.wire.mend, self.wire.freeze
        self.host = host or f"host-{self.wire.port}"
        self.target = f"{USER}@{self.host}"

        give_ssh(near)
        folder = _give_account(self)
        shutil.copy(near.home / ".ssh/id_ed25519.pub", folder / "authorized_keys")
        self.known_hosts = near.home / f".ssh/known_hosts_{self.wire.port}"
        self.known_hosts.write_text(f"[127.0.0.1]:{self.wire.port} {make_key(self, folder / 'host_key')}")
        self.configure("HostName 127.0.0.1", f"Port {self.wire.port}", f"UserKnownHostsFile {self.known_hosts}")
        self.configure("IdentitiesOnly yes", "IdentityAgent none")

    def __exit__(self, *details):
        self.wire.close()
        # A session that is still there could start the backend again.
        for process in self.logged_in():
            with contextlib.suppress(psutil.Error):
                process.kill()
        super().__exit__(*details)

    def logged_in(self):
        """Each sshd that serves a connection, and what runs under it."""
        found = []
        for serving in self._servings:
            if serving.poll() is None:
                with contextlib.suppress(psutil.Error):
                    found += [process := psutil.Process(serving.pid), *process.children(recursive=True)]
        return found

    def configure(self, *lines):
        """Lines for this host in near's ~/.ssh/config. They override the earlier ones."""
        config = self.near.home / ".ssh/config"
        config.write_text("\n    ".join([f"Host {self.host}", *lines]) + "\n" + config.read_text())

    def add(self, name="box", *options, **keywords):
        """`thenq remote add` on near."""
        self.name = name
        return self.near.thenq("remote", "add", name, self.target, *options, **keywords)

    def ssh(self, command, *options):
        """Run a shell command here, from near, without thenq."""
        arguments = ["ssh", *options, self.target, command]
        return subprocess.run(arguments, env=self.near.env, input="", capture_output=True, text=True, timeout=60)

    def script(self, name, text):
        """Returns its path, for `--command`."""
        (path := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def machine(self):
        """As near's backend shows it."""
        return next(machine for machine in self.near.api("/api/remotes") if machine["name"] == self.name)

    def wait_machine(self, **expected):
        return wait_for(
            lambda: (machine := self.machine()).items() >= expected.items() and machine,
            lambda: f"{expected} in {self.machine()}\n{self.sshd_log()}",
        )

    def sshd_log(self):
        return log.read_text() if (log := self.home / ".ssh/sshd.log").exists() else ""

    def _start_sshd(self, connection):
        """One for each connection, as under inetd, so that a session has this world's environment of that moment."""
        folder = self.home / ".ssh"
        variables = " ".join(f'"{name}={value}"' for name, value in self.env.items())
        settings = [f"HostKey {folder}/host_key", "AuthenticationMethods publickey", f"SetEnv {variables}"]
        # It allows all forwarding, so that only the client can be what refuses.
        settings += ["X11Forwarding yes", "XAuthLocation /bin/true", "StrictModes no", "PrintMotd no"]
        # A user namespace has only one id, so sshd's changes of user are pretended. Its sessions are not affected.
        pretence = ":".join(map(str, sorted(self._sshd.glob("root/usr/lib/*/lib*_wrapper.so"), reverse=True)))
        command = [*_as_account(self, _PRIVATE_ACCOUNTS + _PRIVATE_RECORDS), "env", "-i", f"LD_PRELOAD={pretence}"]
        command += ["UID_WRAPPER=1", "UID_WRAPPER_ROOT=1", "NSS_WRAPPER_PASSWD=/etc/passwd"]
        command += ["NSS_WRAPPER_GROUP=/etc/group", self._sshd / "bin/sshd", "-i", "-f", "/dev/null"]
        command += ["-E", folder / "sshd.log", *(f"-o{setting}" for setting in settings)]
        with (folder / "sshd.log").open("a") as log:
            self._servings.append(self.spawn(command, stdin=connection, stdout=connection, stderr=log))
