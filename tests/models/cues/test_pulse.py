import pytest

from rigs import real_pulse


@pytest.mark.parametrize("name", real_pulse.WITH_PULSE)
def test_a_real_pulse_is_found_within_8_s(shared, bundle, name):
    assert real_pulse.first_pulse(real_pulse.tracked(real_pulse.clip(shared, name, 8), bundle), bundle)[0]
