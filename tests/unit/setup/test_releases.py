import pytest

from thenq.core.setup import releases


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("https://me:secret@example.com:8443/a/thenq.git", "https://example.com:8443/a/thenq.git"),
        ("git+https://token@example.com/thenq?private_token=secret#egg=thenq", "https://example.com/thenq"),
        ("https://me@work:p@ss@example.com/thenq", "https://example.com/thenq"),
        ("ssh://git:secret@example.com/thenq", "ssh://git@example.com/thenq"),
        ("git@example.com:a/thenq.git", "ssh://git@example.com/a/thenq.git"),
        ("me@example.com:thenq", "ssh://me@example.com/~/thenq"),
        ("example.com:/srv/thenq", "ssh://example.com/srv/thenq"),
        ("file:///a%20clone", "file:///a%20clone"),
        ("file:///as pip keeps it", "file:///as%20pip%20keeps%20it"),
        ("https://me:se/cret@example.com/thenq", None),
        ("me:secret@example.com:thenq", None),
        ("ext::sh -c true", None),
        ("--upload-pack=true", None),
        ("https://example.com/\x1b[2J", None),
        ("", None),
    ],
)
def test_an_address_loses_its_credentials(address, url):
    assert releases.public_url(address) == url


def test_only_tags_that_read_as_versions_are_releases():
    others = ["nightly", "20991231", "v9.0;id", "v9.0$(id)", "v9.0\n", "v９.0", "v9..0", "-9.0", "v9." + "9" * 5000]
    found = releases.by_version(["v0.9.0", "0.10", "v1.0.0-rc.1", *others])
    assert sorted(found.values()) == ["0.10", "v0.9.0", "v1.0.0-rc.1"]
    assert str(releases.latest(found)) == "0.10"
    assert releases.latest(releases.by_version(others)) is None
