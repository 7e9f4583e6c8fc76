"""A plan's notification, on a real session bus."""

from harness.desktop import Desktop
from harness.notifications import Notifications
from harness.plan_run import PlanRun, use_stand_ins


def test_one_notification_sums_up_a_plan(world):
    Desktop(world)
    notifications = Notifications(world)
    use_stand_ins(world, settings="notify_finished = true\nverify_retries = 0")
    world.serve("start", "--here")
    text = "# Cart & co\n\n1. [ ] One [[write a.txt 1]]\n2. [ ] Two [[write b.txt 2]]\n3. [ ] Bad [[write bad 3]]\n"
    plan = PlanRun(world, text).start("--verify", "! test -e bad")
    stuck = notifications.wait("The plan needs you: Cart & co")
    assert stuck["body"] == "2 of 3 landed · 1 waiting for you\nplan/PLAN"
    world.thenq("plan", "skip", plan.item(3)["note"])
    assert notifications.wait("The plan is done: Cart & co")["body"] == "2 of 3 landed · 1 skipped\nplan/PLAN"
    assert len(notifications.shown()) == 2
