"""Each stated size limit refuses quickly, with the cause. A process's are in test_accidents."""

import pytest
from classroom import needs_linux

from benchmarks.limit_inputs import LIMITS
from benchmarks.limits import measure

pytestmark = needs_linux

# These take seconds to make or to read, and are left to `python -m benchmarks.limits`.
COSTLY_AT = {"bytes of a notebook", "entries of a zip", "bytes of an entry", "bytes unpacked"}
COSTLY_AT |= {"bytes of a table", "characters audited"}
COSTLY_FAR_PAST = {"code cells", "characters of code", "items of a notebook", "files copied"}
COSTLY_FAR_PAST |= {"files of data", "bytes unpacked", "zips", "rows of a table"}


def words_at(name, size):
    return measure(LIMITS[name], size, seconds=5, megabytes=300)[0]


@pytest.mark.parametrize("name", [name for name in LIMITS if name not in COSTLY_AT])
def test_the_limit_itself_is_allowed(name):
    assert words_at(name, LIMITS[name].size) == ""


@pytest.mark.parametrize("name", LIMITS)
def test_one_past_the_limit_is_refused(name):
    assert LIMITS[name].cause in words_at(name, LIMITS[name].size + 1)


@pytest.mark.parametrize("name", [name for name in LIMITS if name not in COSTLY_FAR_PAST])
def test_far_past_the_limit_is_refused(name):
    assert LIMITS[name].cause in words_at(name, LIMITS[name].far_past)
