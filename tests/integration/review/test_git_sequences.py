"""Random notes, undone, redone and committed in any order, against a model that knows nothing of git."""

import os
import random
import shutil

import pytest

from harness import checkpoints
from harness.checkpoints import patch

repo = checkpoints.repo
SLOTS = 4
# Files that all notes edit, each in places of its own, and how their lines end.
SHARED = {"plain": "\n", "deep/er/two words": "\n", "dos.crlf": "\r\n", "coded.rot": "\n"}
SEEDS = range(int(os.environ.get("THENQ_TEST_SEEDS", "6")))


def random_state(chance, name):
    """What is at a name: nothing, a file, a program, a link or a folder."""
    data = chance.choice([chance.randbytes(40), f"{chance.random()}\n".encode(), f"{chance.random()}\r\n".encode()])
    folder = {f"{name}/{inner}": (data + inner.encode(), False) for inner in ("x", "y/z")}
    return chance.choice([{}, {name: (data, False)}, {name: (data, True)}, {name: f"to-{chance.random()}"}, folder])


class Model:
    def __init__(self, chance, count):
        self.count = count
        # For each note: its lines in shared files, and its own files before and after.
        self.lines, self.own = [], []
        for note in range(count):
            edits = [[], [f"by {note}"], [f"by {note}", "and more"], [f"SLOT {note}"]]
            self.lines.append(
                {name: chance.choice(edits) for name in chance.sample(list(SHARED), chance.randint(1, 3))}
            )
            before, after = ({**random_state(chance, f"own{note}"), **random_state(chance, f"in/{note}")} for _ in "ab")
            if chance.random() < 0.5:
                before[f"old{note}"] = after[f"moved/{note}"] = chance.randbytes(99), False
            self.own.append((before, after))

    def files(self, notes):
        found = {}
        for name, end in SHARED.items():
            lines = []
            for note in range(self.count):
                lines += [f"{name} {note} {number}" for number in range(SLOTS)]
                lines += self.lines[note].get(name, [f"slot {note}"]) if note in notes else [f"slot {note}"]
            found[name] = "".join(line + end for line in lines).encode(), False
        for note, states in enumerate(self.own):
            found |= states[note in notes]
        return found


def become(repo, files):
    now = {name: state for name, state in repo.state().items() if not name.startswith(".git")}
    for name in now.keys() - files.keys():
        (repo.root / name).unlink()
    for name, state in files.items():
        path = repo.root / name
        if now.get(name) == state:
            continue
        if path.is_symlink() or isinstance(state, str) or path.is_dir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(state, str):
            path.symlink_to(state)
        else:
            path.write_bytes(state[0])
            path.chmod(0o755 if state[1] else 0o644)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_note_can_be_undone_redone_and_committed(repo, seed):
    chance = random.Random(seed)
    model = Model(chance, 4)
    for direction in ("clean", "smudge"):
        repo.git("config", f"filter.rot.{direction}", "tr a-z n-za-m")
    repo.write({".gitattributes": "* text=auto\n*.crlf eol=crlf\n*.rot filter=rot\n"})
    become(repo, model.files(set()))
    repo.save({})
    twin = checkpoints.Repo(shutil.copytree(repo.root, repo.root.parent / "twin", symlinks=True), is_new=False)
    rest = {name: state for name, state in repo.state().items() if name.startswith(".git")}

    notes, applied, committed = [], set(), set()
    for note in range(model.count):
        applied.add(note)
        notes.append(repo.note(lambda: become(repo, model.files(applied))))
        repo.git(*chance.choice([["status"], ["gc", "--prune=now"], ["add", "--all"], ["reset"]]))
    repo.git("reset")
    for note in chance.choices(range(model.count), k=8):
        if note not in committed and chance.random() < 0.4:
            committed.add(note)
            repo.commit(notes[note])
            become(twin, model.files(committed))
            twin.git("add", "--all")
            assert repo.git("rev-parse", "HEAD^{tree}") == repo.git("write-tree") == twin.git("write-tree")
        else:
            repo.undo(notes[note], reverse=note in applied)
            applied ^= {note}
        assert repo.state() == model.files(applied) | rest

    # Two notes as the attempts of one, with the work of others between them.
    become(repo, model.files({0, 1, 2, 3}))
    assert patch(notes[0], notes[3])
    repo.undo(notes[0], notes[3])
    assert repo.state() == model.files({1, 2}) | rest
