"""The wall clock is set while a gate runs."""

import pytest

from doubles.scripted import NOBODY, passing
from doubles.service import is_open, settable_clock, start
from rigs.brokers import wait_for

DAY_S = 86_400


@pytest.fixture
def set_clock():
    with settable_clock() as jump:
        yield jump


@pytest.mark.parametrize(("jump_s", "told"), [(3, "forwards by 3.0 s"), (-40 * DAY_S, "back by 3456000.0 s")])
def test_a_jump_raises_one_alert_and_loses_no_withdrawal(set_clock, serve, camera, observer, jump_s, told):
    def leave_after_the_jump(frame, step):
        if frame.sight.who is None and service.decisions and not jumped:
            jumped.append(set_clock(jump_s))
        return step(frame)

    with serve() as service:
        jumped, step = [], service.gate.step
        service.gate.step = lambda frame: leave_after_the_jump(frame, step)
        camera.show(*passing(), NOBODY)
        passed, withdrawal = observer.wait("result", 2)
        observer.wait("alert", 2)
    assert (withdrawal["id"], withdrawal["reasons"]) == (passed["id"], ["face_lost"])
    alerts = {alert["kind"]: alert for alert in observer.heard("alert")}
    assert (len(observer.heard("alert")), alerts["pass_withdrawn"]["decision"]) == (2, passed["id"])
    assert told in alerts["clock_jump"]["detail"]


def test_a_jump_does_not_end_a_transaction(set_clock, serve, camera, observer):
    with serve(gate={"mode": "command", "deadline_s": 60}) as service:
        observer.send("command", start())
        wait_for(lambda: is_open(service))
        set_clock(40 * DAY_S)
        observer.wait("alert", kind="clock_jump")
        camera.show(*passing())
        assert observer.wait("result")[0]["outcome"] == "bona_fide"
