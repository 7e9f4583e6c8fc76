"""Two short sounds, made here and played by the desktop's own player."""

import io
import math
import shutil
import struct
import threading
import wave
from typing import Literal

from thenq.system import files, paths
from thenq.system.process import launch

Sound = Literal["asking", "stopped"]

# In hertz. One rises like a question, and the other falls.
_TONES: dict[Sound, tuple[int, ...]] = {"asking": (659, 784, 1047), "stopped": (523, 392)}
_PLAYERS = ("afplay", "paplay", "pw-play", "aplay")
_SAMPLE_RATE = 22_050
_TONE_SECONDS = 0.16


def play(sound: Sound) -> None:
    """Returns at once. With no player that works, there is silence."""
    path = paths.folder("sounds") / f"{sound}.wav"
    if not path.exists():
        files.write_whole(path, _made(sound))

    def try_players() -> None:
        any(launch.output_of(player, str(path)) is not None for player in filter(shutil.which, _PLAYERS))

    threading.Thread(target=try_players, name="sound", daemon=True).start()


def _made(sound: Sound) -> bytes:
    moments = [step / _SAMPLE_RATE for step in range(int(_TONE_SECONDS * _SAMPLE_RATE))]
    # Each tone swells and fades, since a sudden edge is heard as a click.
    samples = [
        int(12_000 * min(at / 0.005, 1) * (1 - at / _TONE_SECONDS) ** 2 * math.sin(math.tau * hertz * at))
        for hertz in _TONES[sound]
        for at in moments
    ]
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, _SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"{len(samples)}h", *samples))
    return content.getvalue()
