import re
import tomllib
from pathlib import Path

TESTS = Path(__file__).parents[2]
MARK = re.compile(r'^@pytest\.mark\.hazard\("(.*)"\)$', re.M)


def test_each_listed_hazard_has_a_test_and_each_mark_names_a_listed_hazard():
    groups = tomllib.loads((TESTS / "fixtures/hazards.toml").read_text())
    marked = {name for path in TESTS.rglob("test_*.py") for name in MARK.findall(path.read_text())}
    assert marked == {name for group in groups.values() for name in group}
