"""Options that were laid out and not taken ask for a choice, with no question and no request."""

from thenq.core.sessions.questions.message import NEARBY_SENTENCES, Message


def open_choice(message: Message) -> int | None:
    """The sentence that recommends an option, or that invites a reply to them."""
    end = len(message.sentences)
    nearby = range(max(0, end - NEARBY_SENTENCES), end)
    index = next((i for i in reversed(nearby) if _leaves_choice(message, i)), None)
    if index is None or message.has("taken", *message.sentences[nearby.start :]):
        return None
    # Work that is reported above the options is other work.
    first = next((i for i in nearby if message.has("options", message.sentences[i])), index)
    start = min(first, index)
    if message.has("acted", *message.sentences[start:]) or _is_how_to(message, start):
        return None
    return index


def _leaves_choice(message: Message, index: int) -> bool:
    sentence = message.sentences[index]
    is_heading = sentence.role == "heading"
    if not message.closes(index) and not (is_heading and all(s.role != "heading" for s in message.after(index))):
        return False
    if message.has("favoured", sentence) and _is_among_options(message, index):
        return True
    if _ends_in_options(message, index):
        return True
    recommends = message.has("recommendation", sentence)
    if recommends and message.has("pick", sentence, *message.after(index)[: int(is_heading)]):
        return True
    return (recommends or message.has("tell", sentence)) and _has_options_nearby(message, index)


def _has_options_nearby(message: Message, index: int) -> bool:
    nearby = [*message.before(index), message.sentences[index], *message.after(index)]
    return any(s.is_lettered for s in nearby) or message.has("options", *nearby)


def _ends_in_options(message: Message, index: int) -> bool:
    """A last list under "Options:". Not under "The menu has two options:", nor of names in code, as flags are."""
    sentence, after = message.sentences[index], message.after(index)
    return (
        (sentence.role == "heading" or sentence.folded.endswith(":"))
        and len({s.line for s in after}) > 1
        and all(s.role == "item" and not s.opens_with_code for s in after)
        and message.find("options", sentence.folded) == 0
    )


def _is_among_options(message: Message, index: int) -> bool:
    """Unless they are called options, only the head of a list counts: further down, it marks a step as advisable."""
    sentence, before, after = message.sentences[index], message.before(index), message.after(index)
    if _has_options_nearby(message, index):
        return True
    is_first = sentence.role == "item" and not any(s.role == "item" for s in before[:1])
    return is_first and any(s.role == "item" and s.line != sentence.line for s in after)


def _is_how_to(message: Message, start: int) -> bool:
    """Ways to run or install finished work are for the user to take, not to choose for the agent."""
    headings = [s for s in message.before(start) if s.role == "heading" and not message.has("pick", s)]
    return message.has("usage", message.sentences[start], *message.leads(start), *headings[:1])
