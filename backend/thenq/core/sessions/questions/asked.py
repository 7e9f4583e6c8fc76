"""Is a sentence in the form of a question put to the user?"""

import re

from thenq.core.sessions.questions.message import Finding, Message

_OPTIONAL_TYPE = re.compile(r"(?:\b(?:String|Int|Long|Bool|Boolean|Double|Float|Any|Date|int|bool)|[>\]])\?$")


def judge_question(message: Message, index: int) -> Finding | None:
    sentence = message.sentences[index]
    after = message.after(index)
    if message.is_quoted(index) or _is_answered(message, index):
        return None
    if message.has("courtesy", sentence):
        has_options = bool(after) and after[0].role == "item"
        if has_options or message.has("approval", sentence):
            return "question"
        return "offer" if message.closes(index) else None
    is_left_open = message.has("undecided", *after[:2])
    if after and message.has("rhetorical", sentence) and not is_left_open:
        return None
    if message.has("addressed", sentence) or message.has("request", sentence):
        return "question"
    if _OPTIONAL_TYPE.search(sentence.spoken) or sentence.folded.endswith(")"):
        return None
    if not after or is_left_open or message.has("question_list", sentence, *message.leads(index)):
        return "question"
    # From here on there are no telling words, so the text below may be a remark on the question or its answer.
    if after[0].role != "item" and message.has("finding", after[0]):
        return None
    if sentence.role == "heading":
        return "question" if _heading_asks(message, index) else None
    stands_apart = sentence.role != "item" and after[0].line != sentence.line
    return "question" if message.closes(index) or stands_apart else None


def _is_answered(message: Message, index: int) -> bool:
    sentence, after = message.sentences[index], message.after(index)
    if not after or after[0].has_question_mark or not message.has("answer", after[0]):
        return False
    if after[0].line == sentence.line or after[0].role != "item":
        return True
    # "Yes" in a list may be one of the replies to choose from.
    is_alone = not any(s.role == "item" and s.line != after[0].line for s in after)
    return is_alone and not message.has("addressed", sentence)


def _heading_asks(message: Message, index: int) -> bool:
    sentence, after = message.sentences[index], message.after(index)
    above = [s for s in message.before(index) if s.role == "heading"]
    below = [s for s in after if s.role == "heading"]
    section = [s for s in above if not s.has_question_mark][:1]
    if message.has("quoted_list", *section) or message.has("taken", *after):
        return False
    if message.has("question_list", *section):
        return True
    # Several question headings are the outline of a report, unless the last is of another kind than those above it.
    is_topic = message.has("topic", sentence)
    outline = [*below, *(s for s in above if is_topic or not message.has("topic", s))]
    if any(s.has_question_mark for s in outline):
        return False
    if message.has("alternative", sentence) or message.has("which", sentence):
        return all(message.has("options", s) or message.has("pick", s) for s in below) or message.closes(index)
    # "Where is it read?" names the topic of the text below it, but "What now?" above a list offers a choice.
    return message.closes(index) and (after[0].role == "item" or not is_topic)
