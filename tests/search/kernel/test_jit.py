import pytest

from pandemic_search.kernel.jit.compiler import Struct, allocate_many, entry


class Tally(Struct):
    # NumPy cannot spell out this layout, so a call that asks it to will fail, where a worker's is only slow.
    __annotations__ = {"no:buffer": int, "total": int}


@entry
def add(tally: Tally, number: int) -> None:
    tally.total += number


def test_a_record_is_passed_in_place_without_its_layout_being_spelt_out():
    tallies = allocate_many(Tally, 3)
    with pytest.raises(ValueError, match="buffer"):
        memoryview(tallies[1])
    add(tallies[1], 5)
    add(tallies[1], 2)
    assert tallies["total"].tolist() == [0, 7, 0]
