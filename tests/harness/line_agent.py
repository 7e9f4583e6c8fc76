"""A tiny agent that reads lines, for the tests of agents that the user describes."""

import time
from pathlib import Path

while True:
    prompt = input("you> ").strip()
    with Path("prompts.txt").open("a") as file:
        print(prompt, file=file)
    print("Thinking...", end="", flush=True)
    while "wait" in prompt and not Path("go").exists():
        time.sleep(0.02)
    print("\r\x1b[K", end="")
    if "risky" in prompt:
        print("bot:", "Done." if input("Allow? [y/n] ") == "y" else "Left alone.")
    else:
        print("bot:", "Which database should I use?" if "ask" in prompt else "Done.")
