from thenq.services.runtime import Runtimes


def test_a_dropped_runtime_leaves_nothing_behind():
    runtimes = Runtimes()
    runtimes.of("s").draft_until = 5
    runtimes.drop("s")
    assert runtimes.all() == {}
    assert runtimes.of("s").draft_until == 0


def test_a_drop_does_not_make_a_second_lock_while_the_first_is_held():
    runtimes = Runtimes()
    with runtimes.of("s").locked("launch"):
        runtimes.drop("s")
        assert runtimes.of("s")._locks["launch"]._is_owned()
