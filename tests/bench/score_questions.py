"""Score the question detector on JSON lines that have a "text" and a "label" (asks, offers or done).

Usage: sh tests/isolate.sh python tests/bench/score_questions.py FILE... [--misses] [--by FIELD] [--hostile]
"""

import json
import statistics
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from thenq.core.sessions.questions import Verdict
from thenq.services.sessions.questions import classify

LABELS = ("asks", "offers", "done")
# Each is repeated to fill a message.
HOSTILE_SHAPES = [
    *(
        "The tests pass. ",
        "a",
        "a ",
        "?",
        "a? ",
        "吗？",
        "`",
        "`a` ``",
        "[",
        "![",
        "[a](",
        "*a _b ",
        '"',
        "'a ",
        "&",
        "<a ",
    ),
    *("> ", "- ", "1. ", "\n", "- a?\n", "a\n", "```\n", "|a|b|\n|-|-|\n", "once you ", "if, ", "hangi ", "如果", "ﷺ"),
    *("if you send ", "wenn du mir sagen, ", "yaz, ", "もう一度", "주시면 ", "tell me if. "),
    *("put the a. ", "你好", "a\n\n", "[a](b) "),
    *("ready ", "let me know if you want ", "i can ", "先还是", "か、", "## a?\n", "Options:\n- a\n", "a) b\nb) c\n"),
]


@dataclass(frozen=True)
class Scored:
    where: str
    row: dict[str, Any]
    result: Verdict
    milliseconds: float


def timed(text: str) -> tuple[Verdict, float]:
    """Processor time, so that a busy machine does not count."""
    start = time.process_time()
    result = classify(text)
    return result, (time.process_time() - start) * 1000


def score(path: Path) -> list[Scored]:
    scored = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError as error:
            raise click.ClickException(f"{path}:{number} is not JSON: {error}") from None
        if not isinstance(row, dict) or not isinstance(row.get("text"), str) or row.get("label") not in LABELS:
            raise click.ClickException(f'{path}:{number} needs a "text" and a "label" of {", ".join(LABELS)}')
        classify(row["text"])  # Patterns are compiled on first use.
        scored.append(Scored(f"{path.name}:{number}", row, *timed(row["text"])))
    return scored


def held(scored: list[Scored], label: str) -> str:
    holds = [each.result.verdict == "asks" for each in scored if each.row["label"] == label]
    return f"{sum(holds)}/{len(holds)}" + (f" ({sum(holds) / len(holds):.1%})" if holds else "")


def summary(scored: list[Scored]) -> str:
    return f"asks caught {held(scored, 'asks')}, done held {held(scored, 'done')}, offers held {held(scored, 'offers')}"


def print_report(scored: list[Scored]) -> None:
    counts = Counter((each.row["label"], each.result.verdict) for each in scored)
    print(summary(scored))
    print("label \\ verdict" + "".join(f"{verdict:>8}" for verdict in LABELS))
    for label in LABELS:
        print(f"{label:15}" + "".join(f"{counts[label, verdict]:8}" for verdict in LABELS))
    times = sorted(each.milliseconds for each in scored)
    print(f"ms: median {statistics.median(times):.2f}, 95% {times[len(times) * 95 // 100]:.2f}, most {times[-1]:.2f}")


def print_hostile() -> None:
    print(f"{'ms for':24}{'20 KB':>8}{'100 KB':>8}{'1 MB':>8}")
    for shape in HOSTILE_SHAPES:
        classify(shape * 3)
        times = (timed(shape * (size // len(shape)))[1] for size in (20_000, 100_000, 1_000_000))
        print(f"{shape!r:24}" + "".join(f"{milliseconds:8.0f}" for milliseconds in times))


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="Show each message whose verdict is not its label.")
@click.option("--by", "field", metavar="FIELD", help="Also score each value of this field, such as lang.")
@click.option("--hostile", is_flag=True, help="Time huge messages of awkward shapes.")
def main(files: tuple[Path, ...], misses: bool, field: str | None, hostile: bool) -> None:
    scored = [each for path in files for each in score(path)]
    if not scored and not hostile:
        raise click.UsageError("Give a file that has labelled messages, or --hostile.")
    for each in scored:
        if misses and each.result.verdict != each.row["label"]:
            print(f"{each.where}: {each.row['label']}, judged {each.result.verdict}: {each.result.sentence!r}")
            print(f"    {each.row['text'][-600:]!r}")
    if scored:
        print_report(scored)
    if field:
        for value in sorted({str(each.row.get(field)) for each in scored}):
            print(f"{value}: {summary([each for each in scored if str(each.row.get(field)) == value])}")
    if hostile:
        print_hostile()


if __name__ == "__main__":
    main()
