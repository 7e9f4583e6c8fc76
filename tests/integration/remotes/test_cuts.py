"""Notes that are sent while the link breaks again and again all arrive once, and in order."""

import random
from concurrent.futures import ThreadPoolExecutor

from harness.remote import Box
from harness.waiting import wait_for

NOTES, CUTS, SEED = 200, 10, 19
# So a cut falls into the login, the first state or a transfer, and always before a batch is through.
MOST_BYTES_TO_A_CUT = 60_000


def test_200_notes_arrive_once_and_in_order(world):
    def send(batch):
        for text in batch:
            world.api("/api/notes", {"text": text, "session": tab, "send": True})

    def is_stored_but_unanswered():
        on_its_way = {each["id"] for each in world.state()["notes"] if each["in_transfer"]}
        return on_its_way & {each["id"] for each in box.state()["notes"] + box.api("/api/history")}

    def mend():
        box.mend()
        world.api("/api/remotes/box/connect", {})

    chance, texts, size = random.Random(SEED), [f"note {number}" for number in range(NOTES)], NOTES // CUTS
    with Box(world) as box, ThreadPoolExecutor(1) as background:
        world.serve()
        box.install_hooks()
        box.add()
        agent = box.stand_in("api")
        tab = f"box:{agent.wait_state('idle')['id']}"
        box.wait_machine(sessions=1)

        for cut in range(CUTS):
            batch = texts[cut * size : (cut + 1) * size]
            if cut % 4 == 0:
                mend()
                box.wait_machine(state="online", kept=0)
                send(batch[: (answered := chance.randrange(size))])
                box.freeze(only_answers=True)
                sending = background.submit(send, batch[answered:])
                wait_for(is_stored_but_unanswered)
                box.cut()
            else:
                box.wire.cut_after(chance.randrange(MOST_BYTES_TO_A_CUT))
                mend()
                sending = background.submit(send, batch)
                wait_for(lambda: box.wire.is_cut, box.machine)
            sending.result()
            box.wait_machine(state="offline")

        mend()
        box.wait_machine(state="online", kept=0)
        wait_for(lambda: not world.state()["notes"], agent.screen, timeout=180)
        assert agent.prompts() == texts
