import time


def wait_for(probe, what="the condition", timeout=30):
    """The probe's first true value. `what` may be a function, to describe the state at the timeout."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(0.03)
    return value
