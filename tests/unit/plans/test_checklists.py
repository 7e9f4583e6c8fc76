"""Reading checklists in the shapes that people, Spec Kit and Kiro write."""

import random

import pytest

from thenq.core.errors import ThenqError
from thenq.core.plans import checklist, progress, tasks
from thenq.core.plans.plan import Item

SPEC_KIT = """---
description: "What the basket needs"
---

# Tasks: Basket

**Input**: the notes in `specs/002-basket/`

## Format

- **[P]**: may run beside its neighbours

<!-- - [ ] T000 only a sample -->

## Phase 1: Setup

**Purpose**: folders

- [X] T001 Make the folders
- [ ] T002 Add the settings
- [ ] T003 [P] Add the linter
- [ ] T004 [P] Add the formatter

---

## Phase 2: Basket

**Goal**: one can fill a basket

### Models

- [ ] T005 [P] [US1] Add the item
- [ ] T006 [P] [US1] Add the basket
- [ ] T007 [P] [US1] Add the line (depends on T005, T099)
- [ ] T008 [US1] Add the service

## Example

```
- [ ] T009 in a code block
```
"""
KIRO = """# Implementation Plan

- [x] 1. Set up
- [x] 2. Models
  - [-] 2.1 Write the user
    - Check the address
    - _Requirements: 1.2_

  - [ ]* 2.2 Test the user

- [ ] 3. Storage
- [~] 3.1 Connect
"""


def read(text):
    return tasks.of(checklist.read(text))


def order(text):
    return [list(task.after) for task in read(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [ ] a\n- [ ] b\n* [ ] c\n", [[], [], []]),
        ("1. [ ] a\n2. [x] b\n3) [ ] c\n", [[], [1]]),
        ("# A\n- [ ] a\n- [ ] b\n# Empty\n- [x] z\n\nB\n---\n- [ ] c\n- [ ] d\n", [[], [], [1, 2], [1, 2]]),
        ("1. [ ] a\n   - [ ] b\n   - [ ] c\n2. [ ] d\n", [[], [1], [1], [2, 3]]),
        ("- Server\n  1. [ ] a\n  2. [ ] b\n- Page\n  - [ ] c\n", [[], [1], []]),
        ("- [ ] 3 buttons are grey\n- [ ] 2 links are dead\n", [[], []]),
        ("- [ ] T001 [P] a\n- [x] T002 b\n- [ ] T003 [P] c\n", [[], [1]]),
        ("> - [ ] quoted\n\n- [a](b) link\n- [ ]\n- [] sloppy\n", [[]]),
        ("-[ ] tight\n- [ ]tight\n-\xa0[\xa0]\xa0copied\n-[x] done\n", [[], [], []]),
        (SPEC_KIT, [[], [1], [1], [2, 3], [2, 3], [2, 3, 4], [4, 5, 6]]),
        (KIRO, [[], [1], [2], [3]]),
    ],
)
def test_the_order(text, expected):
    assert order(text) == expected


def test_an_item_is_told_the_introduction_and_its_own_headings():
    context = read(SPEC_KIT)[3].context
    assert [words in context for words in ("Tasks: Basket", "specs/002", "fill a basket", "### Models")] == [True] * 4
    assert [words in context for words in ("description:", "T000", "folders", "Example", "T006")] == [False] * 5


def test_indented_text_belongs_to_its_item():
    user = read(KIRO)[0]
    assert (user.title, user.details) == ("2.1 Write the user", "- Check the address\n- _Requirements: 1.2_")
    assert user.context.endswith("- 2. Models")
    first, second = read("1. [ ] a\n  - two spaces\n\n  ```\n  code\n  ```\n2. [ ] b\n\tmore\n\nThe end.\n")
    assert (first.details, second.details, first.context) == ("- two spaces\n\n```\ncode\n```", "more", "The end.")
    assert read("- [ ] whole\n  - [ ] part\n  - [x] done\n")[0].parts == ("part",)


@pytest.mark.parametrize("text", [SPEC_KIT, KIRO])
@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\n"), ("", "\r\n"), ("", "\r"), ("", "  \n")])
def test_a_file_as_people_save_it_reads_the_same_and_a_tick_changes_one_character(text, start, line_end):
    saved = start + text.replace("\n", line_end)
    assert [(it.key, it.after) for it in read(saved)] == [(it.key, it.after) for it in read(text)]
    ticked = checklist.with_marks(saved, {read(saved)[1].key: "x"})
    assert [(old, new) for old, new in zip(saved, ticked, strict=True) if old != new] == [(" ", "x")]
    assert len(read(ticked)) == len(read(text)) - 1


def test_ticking_in_any_order_keeps_the_order_of_the_rest():
    chance, text = random.Random(7), SPEC_KIT + KIRO + "- [ ] same\n- [ ] same\n"

    def awaited(found):
        keys = {}
        for task in found:
            keys[task.key] = {key for n in task.after for key in (found[n - 1].key, *keys[found[n - 1].key])}
        return keys

    whole = awaited(read(text))
    for _ in range(30):
        done = set(chance.sample(sorted(whole), chance.randrange(len(whole))))
        rest = awaited(tasks.of(checklist.read(text), done))
        assert rest == {key: before - done for key, before in whole.items() if key not in done}


def test_an_edited_order_is_checked():
    found = read("- [ ] a\n- [ ] b\n")
    assert [task.after for task in tasks.reordered(found, [[2, 2], []])] == [(2,), ()]
    for edited, cause in [([[2], [1]], "wait for each other"), ([[3], []], "item 3"), ([[]], "2 open ones")]:
        with pytest.raises(ThenqError, match=cause):
            tasks.reordered(found, edited)


def test_an_edited_order_is_kept_among_the_items_that_are_left():
    items = [Item(key=key, title=key, note=key, after=after) for key, after in [("a", (2,)), ("b", (3,)), ("c", ())]]
    assert progress.order_among(items, ["a", "c"]) == [[2], []]
    assert progress.held_by(items, {3}) == {1: {3}, 2: {3}, 3: set()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- [ ] a\n" * 1001, "1,000"),
        ("\n" * 20_001, "20,000 lines"),
        ("".join(f"{'  ' * depth}- [ ] a\n" for depth in range(40)), "10 levels"),
    ],
    ids=["items", "lines", "depth"],
)
def test_limits(text, cause):
    with pytest.raises(ThenqError, match=cause):
        read(text)
