"""Terminals on macOS. Terminal and iTerm2 know each tab's tty; any other app can only be brought forward whole."""

from thenq.system.process import launch, processes

# The first use waits for the user to allow it.
_CONSENT_SECONDS = 30
_TERMINAL = "com.apple.Terminal"
_ITERM = "com.googlecode.iterm2"
_SELECT = {
    _TERMINAL: """repeat with w in windows
        repeat with t in tabs of w
            if tty of t is given_text then
                set selected of t to true
                set miniaturized of w to false
                set index of w to 1
                activate
                return true
            end if
        end repeat
    end repeat""",
    _ITERM: """repeat with w in windows
        repeat with t in tabs of w
            repeat with s in sessions of t
                if tty of s is given_text then
                    select w
                    select t
                    select s
                    activate
                    return true
                end if
            end repeat
        end repeat
    end repeat""",
}
_IS_ACTIVE = {
    _TERMINAL: "return frontmost and tty of selected tab of front window is given_text",
    _ITERM: "return frontmost and tty of current session of current window is given_text",
}


def bring_forward(pid: int, tty: str) -> bool:
    app = _app_of(pid)
    if app in _SELECT and launch.output_of(*_tell(app, _SELECT[app]), tty, timeout=_CONSENT_SECONDS) == "true":
        return True
    return app is not None and launch.output_of("open", "-b", app) is not None


def is_active(pid: int, tty: str) -> bool:
    app = _app_of(pid)
    return app in _IS_ACTIVE and launch.output_of(*_tell(app, _IS_ACTIVE[app]), tty) == "true"


def new_terminal() -> list[str]:
    return [*_tell(_TERMINAL, "do script given_text\nactivate"), "{cmd}"]


def _app_of(pid: int) -> str | None:
    """macOS gives every descendant of an app this variable."""
    found = processes.details(pid)
    return found.environment.get("__CFBundleIdentifier") if found else None


def _tell(app: str, script: str) -> list[str]:
    """The command's next argument becomes `given_text`, so no text is ever part of a script."""
    lines = ("on run argv", "set given_text to item 1 of argv", f'tell application id "{app}"', script, "end tell")
    return ["osascript", "-e", "\n".join((*lines, "end run"))]
