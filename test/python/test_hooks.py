"""What a layer does before an invocation logs its end. test/runtime/layers.test.ts has the same cases."""

import pytest
from fleet_py.runtime.steps import one_step


def add_hooks(me, *, raises=False):
    invocation = me._invocation

    def first(ending):
        invocation.require_open()
        invocation.log(f"first {ending}", {})
        if raises:
            raise ValueError("hook")

    invocation.before_end(lambda ending: one_step(lambda: invocation.log(f"second {ending}", {})))
    invocation.before_end(lambda ending: one_step(lambda: first(ending)))


@pytest.fixture
def logged(events):
    return lambda: [f"{each['event_type']} {each['payload'].get('error', '')}".strip() for each in events()[1:]]


def test_hooks_run_before_the_end_is_logged_and_once(fleet, logged):
    me = fleet.agent("a").start()
    add_hooks(me)
    me.complete()
    me.fail("late")
    assert logged() == ["first completed", "second completed", "completed"]


def test_a_hook_that_raises_fails_the_invocation(fleet, logged):
    with pytest.raises(ValueError, match="hook"), fleet.agent("a").run() as me:
        add_hooks(me, raises=True)
    assert logged() == ["first completed", "second failed", "failed hook"]


@pytest.mark.parametrize(
    ("error", "before"), [(RuntimeError("own"), ["first failed", "second failed"]), (KeyboardInterrupt("own"), [])]
)
def test_the_agents_error_is_kept_and_an_interrupt_runs_no_hook(fleet, logged, error, before):
    with pytest.raises(type(error)), fleet.agent("a").run() as me:
        add_hooks(me, raises=True)
        raise error
    assert logged() == [*before, "failed own"]
