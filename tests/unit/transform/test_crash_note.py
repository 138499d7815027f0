import pytest

from matchwire_transform.crash_note import CrashNote


def start_and_die_on(path, offset):
    """Whether the record counted as fatal. The record before it goes through again first."""
    note, seen = CrashNote(path), []
    with note.in_hand(offset - 1, 100) as is_fatal:
        assert not is_fatal

    def work():
        with note.in_hand(offset, 100) as is_fatal:
            seen.append(is_fatal)
            raise MemoryError

    with pytest.raises(MemoryError):
        work()
    note.close()
    return seen[0]


def test_a_record_is_fatal_after_two_deaths_on_it_and_no_other_is(tmp_path):
    offsets = [5, 7, 7, 7, 9]
    assert [start_and_die_on(tmp_path / "note", n) for n in offsets] == [0, 0, 0, 1, 0]
