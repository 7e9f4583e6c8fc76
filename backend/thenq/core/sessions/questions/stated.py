"""Does a statement ask for something, or only offer?"""

from dataclasses import replace

from thenq.core.sessions.questions.message import Finding, Message
from thenq.core.sessions.questions.patterns import Cue
from thenq.core.sessions.questions.prose import Sentence

# How many sentences back "just say so" finds its offer, and "when you are ready" the step to get ready with.
REFERS_BACK = 2


def judge_statement(message: Message, index: int) -> Finding | None:
    sentence = message.sentences[index]
    if not message.closes(index):
        return "request" if _judge_request(message, index, sentence) == "request" else None
    # "If the plan looks right, I'll start" has a condition too, but the condition is the user's yes.
    if (message.has("approval", sentence) or _puts_choice(message, sentence)) and not message.is_quoted(index):
        return "request"
    if message.has("readiness", sentence) and not message.is_quoted(index):
        return "request" if _readiness_waits(message, index) else "offer"
    finding = _judge_closing(message, index, sentence)
    return "offer" if finding == "request" and _leaves_it_open(message, index) else finding


def _puts_choice(message: Message, sentence: Sentence) -> bool:
    """The "if" of "let me know if you want A or B" means "which". That of "any changes or more tests" does not."""
    return (
        message.has("preference", sentence)
        and message.has("alternative", sentence)
        and not message.has("open_ended", sentence)
    )


def _readiness_waits(message: Message, index: int) -> bool:
    """After finished work, "ready when you are" waits only for the next note. After a plan or a step, for the user."""
    sentence, before = message.sentences[index], message.before(index)
    rest = replace(sentence, folded=message.patterns.without("readiness", sentence.folded))
    return (
        message.has("plan", sentence, *before)
        or message.has("user_step", *before[:REFERS_BACK])
        or (_judge_closing(message, index, rest) == "request" and not message.has("next_task", rest))
    )


def _leaves_it_open(message: Message, index: int) -> bool:
    """It invites the next task, or says how to accept an offer of more work: "just tell me"."""
    sentence = message.sentences[index]
    return message.has("next_task", sentence) or (
        message.has("go_word", sentence)
        and not message.has("which", sentence)
        and message.has("more_work", sentence, *message.before(index)[:REFERS_BACK])
    )


def _judge_closing(message: Message, index: int, sentence: Sentence) -> Finding | None:
    if _waits_on_step(message, index, sentence) and not message.is_quoted(index):
        return "request"
    if finding := _judge_request(message, index, sentence):
        return finding
    # Being told to write back is a request, whatever about, unless the sentence leaves it to the user.
    if _speaks(message, sentence) and message.has("tell", sentence) and not message.is_quoted(index):
        return "offer" if message.has("condition", sentence) or message.has("optional", sentence) else "request"
    return "offer" if message.has("offer", sentence) or message.has("more_work", sentence) else None


def _judge_request(message: Message, index: int, sentence: Sentence) -> Finding | None:
    cues: list[Cue] = ["request"]
    if message.closes(index) and _speaks(message, sentence):
        cues.append("closing_request")
        # "Try it again" wants to hear back. "Try it and you'll see the icon" only says how to use the work.
        if sentence.role != "item" and message.has("check", sentence) and not message.has("outcome", sentence):
            cues.append("check")
    starts = [start for cue in cues if (start := message.find(cue, sentence.folded)) is not None]
    if not starts or message.is_quoted(index):
        return None
    # "If it fails again, send me the log" waits for nothing.
    condition = message.find("condition", sentence.folded)
    return "offer" if condition is not None and condition <= min(starts) else "request"


def _waits_on_step(message: Message, index: int, sentence: Sentence) -> bool:
    """Whatever the user is to do, it is a request when the agent's own next move hangs on it."""
    step = message.find("user_step", sentence.folded)
    if step is None:
        return False
    condition = message.find("condition", sentence.folded)
    if condition is not None and condition < step:
        return False
    if message.has("preference", sentence) and message.has("optional", sentence):
        return False
    return message.has("promise", sentence) or any(
        message.has("promise", s) and not any(message.has(cue, s) for cue in ("condition", "offer", "more_work"))
        for s in message.after(index)[:1]
    )


def _speaks(message: Message, sentence: Sentence) -> bool:
    """A list mostly names things, but its last step may be said to the user."""
    return sentence.role != "item" or sentence.line == message.sentences[-1].line
