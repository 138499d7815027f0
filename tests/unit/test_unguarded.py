import pytest

from tests.chaos.unguarded import GUARDS


@pytest.mark.parametrize("name", GUARDS)
def test_the_guard_that_a_long_fault_run_takes_out_still_exists(name):
    """The long runs are not in CI, so a rename would otherwise break them unnoticed."""
    with GUARDS[name]:
        assert callable(GUARDS[name].temp_original)
