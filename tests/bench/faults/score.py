"""The count, from the ledger alone. Nothing that thenq says of a note takes part in it."""

import statistics
from collections import Counter, defaultdict

from bench.faults.ledger import NOTE

COUNTERS = ("lost", "doubled", "wrong session", "into a dialog", "into a draft", "into a shell", "into a turn")


class Score:
    def __init__(self):
        # By note: the conversations that the user meant it for, and the deliveries of it that the user repeated.
        self.meant, self.resent = defaultdict(set), defaultdict(set)
        self.accepted, self.closed_by_hand = set(), set()
        self.typed, self.taken = Counter(), Counter()
        self.faults, self.withheld, self.races = Counter(), Counter(), Counter()
        self.windows, self.gaps = defaultdict(list), defaultdict(list)
        self.keys, self.pids = Counter(), {}
        self._misplaced = defaultdict(list)

    def enter(self, entry):
        match entry["kind"]:
            case "keys":
                self._arrived(self.typed, entry)
                self._judge(entry)
            case "message":
                self._arrived(self.typed, entry)
            case "taken":
                self._arrived(self.taken, entry)
            case "fault":
                self.faults[entry["name"]] += 1
            case "withheld":
                self.withheld[entry["key"]] += 1
            case "window":
                self.windows[entry["key"]].append(entry["seconds"])
            case "gap":
                self.gaps[entry["key"]].append(entry["seconds"])
            case "started":
                self.pids[entry["seat"]] = entry["pid"]

    def _arrived(self, counter, entry):
        for note in NOTE.findall(entry["text"]):
            counter[note] += 1
            if "conversation" in entry and entry["conversation"] not in self.meant[note]:
                self._misplaced["wrong session"].append(entry)

    def _judge(self, entry):
        text, state = entry["text"], entry["state"]
        key = "Enter" if text == "\r" else "paste" if NOTE.search(text) or text == "\x1b[200~" else None
        self.keys[key] += 1
        if key == "paste" and state == "note":
            state = "draft"
        if key is None or state in ("free", "note") or (key, state) == ("Enter", "turn"):
            return
        if entry["shown"]:
            self._misplaced[f"into a {state}"].append(entry)
        else:
            self.races[f"{key} into a {state}"] += 1

    def failures(self):
        """The cases behind each counter."""
        most = self.typed | self.taken
        cases = {
            "lost": sorted(self.accepted - self.taken.keys()),
            "doubled": [note for note in most if most[note] > 1 + len(self.resent[note])],
        }
        return {name: cases.get(name, self._misplaced[name]) for name in COUNTERS}

    def report(self):
        lines = [f"{len(self.accepted):6}  notes, with {self.keys['paste']} pastes and {self.keys['Enter']} Enters"]
        lines += [f"{len(cases):6}  {name}  {cases[:3] or ''}".rstrip() for name, cases in self.failures().items()]
        lines += ["", "The race", *_rows(self.races or {"hits": 0})]
        lines += _rows({f"{key} withheld by tmux's own check": count for key, count in self.withheld.items()})
        for title, samples in (("window", self.windows), ("from the look to the key", self.gaps)):
            lines += [f"{len(times):6}  {key}, {title}: {_spread(times)}" for key, times in sorted(samples.items())]
        by_user = {
            "resent, since unconfirmed and not at the agent": sum(map(len, self.resent.values())),
            "taken twice after that": sum(self.taken[note] > 1 for note, times in self.resent.items() if times),
            "closed, since unconfirmed though at the agent": len(self.closed_by_hand),
        }
        return "\n".join([*lines, "", "Left to the user", *_rows(by_user), "", "Faults", *_rows(self.faults)])


def _rows(counts):
    return [f"{count:6}  {name}" for name, count in sorted(counts.items())]


def _spread(times):
    ordered = sorted(times)
    return f"p50 {statistics.median(ordered) * 1000:.2f} ms, p90 {ordered[len(ordered) * 9 // 10] * 1000:.2f} ms"
