"""One package for each agent CLI, behind the interface in `base` and listed in `registry`.

Its class is in `__init__.py`, which is all that a small agent has. A larger one gives each job a file:

    screen.py      what its screen shows
    hooks.py       what `install-hooks` writes, and what the calls mean
    transcript.py  what its record of the conversation says
    inbox.py       handing a note over outside tmux

Agents share code only through `shared`.
"""
