"""Results of every kind, for the pictures of a review."""

from harness.projects import git
from harness.review import edit, puppet_in_checkout, recorded, take_turn

CHARGES = '''"""Charging a customer's card."""

from billing import gateway, mail


def charge(invoice):
    result = gateway.charge(invoice.card, invoice.total)
    if not result.ok:
        mail.send(invoice.customer, "payment_failed")
    return result
'''
RETRY = """    if result.is_temporary:
        time.sleep(30)
        result = gateway.charge(invoice.card, invoice.total)
    if not result.ok:
"""
TEST = """def test_a_temporary_failure_is_tried_again(gateway, invoice):
    gateway.fail_once("timeout")
    assert charge(invoice).ok
    assert gateway.calls == 2
"""
MAKEFILE = "test:\n\t@if [ -e report ]; then cat report; exit 1; fi; echo '49 passed in 2.1s'\n"
FAILURE = """    def test_refund_in_a_second_currency():
>       assert refund(order, "EUR").amount == 1840
E       AssertionError: assert 1839 == 1840

FAILED tests/test_refunds.py::test_refund_in_a_second_currency
1 failed, 48 passed in 2.3s
"""


def checkout(world, name, files):
    agent = puppet_in_checkout(world, f"work/{name}")
    root = world.home / f"work/{name}"
    for path, text in {"Makefile": MAKEFILE, ".gitignore": ".env\nreport\n", **files}.items():
        (root / path).write_text(text)
    git(world, root, "add", ".")
    git(world, root, "commit", "-m", "Add the code")
    return agent, root


def play(agent, text, *turns, verify="make test"):
    """Each turn is its work and its closing message."""
    note = agent.park(text, send=True, conditions={"verify": verify})
    for work, message in turns:
        take_turn(agent, work, message)
    return recorded(agent.world, note)["id"]


def come_back(world):
    """Four unread results in two sessions. Returns the agent whose last note has passed, and its folder."""
    payments, root = checkout(world, "payments", {"charges.py": CHARGES})

    def retry_charges():
        edit(root / "charges.py", "    if not result.ok:\n", RETRY)
        edit(root / "charges.py", "from billing", "import time\n\nfrom billing")
        (root / "test_charges.py").write_text(TEST)

    closing = "A charge that fails for a **temporary** reason is now tried once more before the customer gets mail."
    play(payments, "Retry a failed charge once before emailing the customer", (retry_charges, closing))
    wording = (lambda: edit(root / "charges.py", "payment_failed", "card_declined"), "It uses the new template.")
    play(payments, "Use the new template for declined cards", wording, verify=None)

    refunds, other = checkout(world, "refunds", {"refunds.py": "def refund(order):\n    return order.total\n"})
    guide = (lambda: (other / "REFUNDS.md").write_text("# Refunds\n\nA refund takes five days.\n"), "Written.")
    play(refunds, "Describe how refunds work", guide)

    def convert():
        edit(
            other / "refunds.py",
            "order):\n    return order.total",
            "order, to):\n    return int(order.total * rate(to))",
        )
        (other / "report").write_text(FAILURE)

    retries = [(lambda: None, "The rate has too few digits, and I could not find a better source.")] * 2
    play(refunds, "Allow refunds in a second currency", (convert, "Refunds take a currency now."), *retries)
    refunds.park("Update the changelog")
    return payments, root
