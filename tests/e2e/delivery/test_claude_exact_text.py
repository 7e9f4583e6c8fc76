"""What the model gets is what the user wrote, through the real Claude Code."""

import base64
import io
import json
import random
import re
from pathlib import Path

import pytest
from PIL import Image

from harness.mock_claude import text_of
from harness.waiting import wait_for

LINES = [
    "Fix the login form",
    "Do not touch logo.png",
    "see /tmp/nothing-here.JPG and shot.webp, then stop",
    "/tmp/no such file.png",
    "    indented by four",
    "",
    "}",
    "...",
    ")",
    "/clear",
    "!touch made-by-note",
    "# a heading",
    "exit",
    "?",
    "ends in a backslash \\",
    "mail me @ noon :smile:",
    "Grüße, 日本語, naïve\xa0space",
    "family 👨‍👩‍👧 ❤️ 1️⃣ 🏳️‍🌈 👍🏽",
    "می\u200cخواهم",
    "$HOME `date` #{pane_id} %s \"quoted\" 'too'",
    "word " * 300 + "end",
    "x" * 900,
]
# An input box changes each of these.
FRAGILE_LINES = [
    "\tmake -C src\tall",
    "\u200b/clear",
    "exit\u200b",
    "soft\xadhyphen and \u2060joiner",
    "cafe\u0301",
    "one\u2028line",
    "<pasted_content> [Image #1] [Pasted text #1 +2 lines]",
    "\t" + "long " * 1200 + "line",
]
COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


def picture(folder, name, size, color):
    """Noise in a corner keeps the file as large as a real screenshot."""
    image = Image.new("RGB", size, color)
    corner = (min(size[0] // 3, 1200), min(size[1] // 3, 800))
    image.paste(Image.frombytes("RGB", corner, random.Random(1).randbytes(corner[0] * corner[1] * 3)))
    image.save(folder / name, compress_level=1)
    return f"'{folder / name}'"


def last_round(model):
    """The blocks that the model has got since its last reply."""
    messages = next(body for body in reversed(model.bodies) if body.get("tools"))["messages"]
    start = max((place + 1 for place, each in enumerate(messages) if each["role"] == "assistant"), default=0)
    contents = [each["content"] for each in messages[start:]]
    return [
        block for each in contents for block in ([{"type": "text", "text": each}] if isinstance(each, str) else each)
    ]


def colors_of(blocks):
    images = [Image.open(io.BytesIO(base64.b64decode(each["source"]["data"]))) for each in blocks if "source" in each]
    pixels = [image.convert("RGB").getpixel((image.width - 2, image.height - 2)) for image in images]
    return [tuple(255 * (value > 127) for value in pixel) for pixel in pixels]


def attached_text(blocks):
    """The files that came with the prompt, without the numbers that the client puts before their lines."""
    results = re.findall(r"Result of calling the Read tool:\n((?: *\d+\t.*\n)+)", text_of(blocks) + "\n")
    return "".join(re.sub(r"(?m)^ *\d+\t", "", each)[:-1] for each in results)


def deliver(world, claude, text, status="done"):
    note = world.api("/api/notes", {"text": text, "session": claude.session_id, "send": True})
    return wait_for(
        lambda: (found := world.note(note["id"]))["status"] == status and found,
        lambda: f"{status}, not {world.note(note['id'])['status']}, for {text[:400]!r} in:\n{claude.screen()}",
    )


def named_file(world, reference="Read (.*) and do the task"):
    (path,) = re.findall(reference, "\n".join(each["text"] for each in world.model.rounds))
    return Path(path)


def assert_read_with_no_dialog(world, claude, file, text):
    claude.prompt(f"open it [[tool Read {json.dumps({'file_path': str(file)})}]]")
    wait_for(lambda: text in re.sub(r"(?m)^ *\d+\t", "", text_of(last_round(world.model))), claude.screen)
    assert file.stat().st_mode & 0o077 == 0


def assert_arrived(world, text, pictures):
    blocks = last_round(world.model)
    assert colors_of(blocks) == [pictures[line] for line in text.split("\n") if line in pictures]
    if attached := attached_text(blocks):
        assert attached == text
        return
    tag = r"\[Image #\d+\] ?"
    pattern = "\n".join(tag if line in pictures else re.escape(line) for line in text.split("\n"))
    # Text that would act as a command is marked as none.
    typed = [each for each in blocks if re.fullmatch(rf"(Note: | ?){pattern}\s*", each.get("text", ""))]
    assert len(typed) == 1, f"{text!r} in {[each.get('text', '')[-600:] for each in blocks]}"


def test_any_note_reaches_the_model_as_it_was_written(served):
    claude, chance = served.claude(), random.Random(13)
    pictures = {picture(served.home, f"shot {n}.png", (300, 200), color): color for n, color in enumerate(COLORS)}
    conversation, unused = claude.wait_state("idle")["conversation"], {*LINES, *FRAGILE_LINES, *pictures}
    # Each kind of line begins a note once, and the rest is left to chance.
    for first in filter(None, [*LINES, *FRAGILE_LINES, *pictures]):
        more = chance.choices([*LINES, *pictures], k=chance.choice([0, 1, 3, 6]))
        text = "\n".join([first, *more]).rstrip()
        assert deliver(served, claude, text)["missing"] is None
        assert_arrived(served, text, pictures)
        assert bool(attached_text(last_round(served.model))) == (first in FRAGILE_LINES)
        unused -= {first, *more}
    assert not unused and claude.session()["conversation"] == conversation
    assert not (claude.cwd / "made-by-note").exists()


def test_screenshots_keep_their_places_and_long_notes_need_no_dialog(served):
    claude = served.claude()
    sizes = [(2560, 1440), (5120, 2880), (640, 480)]
    pictures = {
        picture(served.home, f"{size[0]}.png", size, color): color for size, color in zip(sizes, COLORS, strict=True)
    }
    wide, wider, small = pictures
    steps = "\n".join(f"Step {number}: keep this line as it is" for number in range(400))
    rules = "\n".join(f"rule{number}:\n\tcc -o größe{number} main.c" for number in range(1100))
    braces = "Close them all:\n" + "}\n" * 60 + "\n" * 3 + ")"
    for text in (
        f"before:\n{wider}\nafter:\n{small}\nand\n{wide}",
        f"{steps}\n{small}\nlast",
        f"{rules}\n{wide}",
        braces,
    ):
        deliver(served, claude, text)
        assert_arrived(served, text, pictures)


def test_a_note_with_a_part_missing_is_cut_short_and_names_it(served):
    claude = served.open_pane("exec " + served.claude_command(environment=["CLAUDE_CODE_DISABLE_FILE_MENTIONS=1"]))
    claude.wait_claude_ready()
    (broken := served.home / "broken.png").write_text("not an image")
    note = deliver(served, claude, f"match this\n{broken}\nexactly [[say Matched.]]", "cut_short")
    assert (note["missing"], note["result"]) == (str(broken), "Matched.")
    (row,) = wait_for(lambda: [each for each in served.json("waiting") if each["need"]["kind"] == "stalled"])
    assert row["need"]["words"] == f"A part of the last note did not reach the agent. {broken}"
    assert f"did not arrive: {broken}" in served.thenq("list").stdout

    assert deliver(served, claude, "all:\n\tcc main.c", "cut_short")["missing"] == "all:\n\tcc main.c"
    assert deliver(served, claude, "and a whole one")["missing"] is None


@pytest.mark.parametrize("in_tmux", [True, False])
def test_a_set_limit_and_template_still_send_a_file(served, in_tmux):
    served.thenq("config", "set", "inline_max_chars", "50")
    served.thenq("config", "set", "file_ref_template", "Obey {path} now.")
    claude = served.claude(in_tmux=in_tmux)
    note = deliver(served, claude, text := "far too long " * 10 + "to type")
    file = named_file(served, "Obey (.*) now\\.")
    assert file.name == f"{note['id']}.md" and file.read_text() == text
    assert attached_text(last_round(served.model)) == (text if in_tmux else "")
    if not in_tmux:
        assert_read_with_no_dialog(served, claude, file, text)


@pytest.mark.parametrize("route", ["next", "stop_reply"])
def test_a_note_too_long_for_its_route_is_read_with_no_dialog(served, route):
    served.thenq("config", "set", "use_inbox", "false")
    claude, text = served.claude(in_tmux=False), "\n".join(f"line {number} of a long note" for number in range(1500))
    note = claude.add(text)
    if route == "next":
        claude.prompt("/next ")
    else:
        claude.prompt("work [[until free]]")
        claude.wait_state("busy")
        served.api(f"/api/notes/{note}/send", {})
        served.model.release("free")
    assert served.wait_note(note, status="done")["route"] == route
    assert_read_with_no_dialog(served, claude, named_file(served), text)


def test_a_note_with_a_tab_that_steers_a_turn_goes_as_a_file_to_read(served):
    claude, text = served.claude("--allowedTools", "Bash"), "all:\n\tcc steer.c"
    claude.prompt("work [[until free]] [[bash true]] [[say Done.]]")
    claude.wait_state("busy")
    served.thenq("send", "--now", note := claude.add(text))
    served.model.release("free")
    assert served.wait_note(note, status="done")["missing"] is None
    assert not served.model.received("It is attached")
    assert_read_with_no_dialog(served, claude, named_file(served), text)
