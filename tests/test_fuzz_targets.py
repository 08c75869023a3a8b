"""The fuzz targets on a few seeded inputs. Add what the fuzzer finds with @example."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from targets import TARGETS


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=60)
@given(st.binary(max_size=8) | st.text('ab.,;"\n 1', max_size=40).map(str.encode))
def test_any_bytes_get_a_sound_result_or_a_message(target, data):
    TARGETS[target](data)
