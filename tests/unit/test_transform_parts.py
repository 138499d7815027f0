"""The cursor, and large checkpoints."""

from matchwire.cdc.clocks import AsOf
from matchwire.cdc.state import RootState
from matchwire.kafka.clients import MAX_MESSAGE_BYTES
from matchwire.messages.envelope import Envelope, SourceRecord
from matchwire_transform import watermarks
from matchwire_transform.cursor import Cursor

SECOND = 10**6


def arrival_given(cursor, stamped, appended):
    envelope = Envelope(provider="p", document_id="d", arrival=stamped)
    assert cursor.admit(envelope, appended // 1000)
    return envelope.arrival


def test_pushes_apply_in_order_though_the_replicas_clocks_differ():
    cursor = Cursor()
    first = arrival_given(cursor, 100 * SECOND, 100 * SECOND)
    assert arrival_given(cursor, 99 * SECOND, 100 * SECOND) > first


def test_a_push_that_was_stuck_while_kafka_was_unavailable_stays_as_old_as_it_is():
    cursor = Cursor()
    newer = arrival_given(cursor, 130 * SECOND, 130 * SECOND)
    assert arrival_given(cursor, 100 * SECOND, 131 * SECOND) < newer


def test_a_record_that_the_relay_sent_twice_is_admitted_once():
    cursor, origin = Cursor(), SourceRecord("topic", 0, 5, 1000)
    sent = (Envelope(provider="p", document_id="d", arrival=1, origin=origin) for _ in range(2))
    assert [cursor.admit(envelope, 1000) for envelope in sent] == [True, False]


def test_versions_rise_in_a_new_raw_topic_and_in_a_new_kafka():
    cursor, in_new_kafka, now = Cursor(), Cursor(), 1_800_000_000_000
    cursor.advance(900, now)
    first = cursor.version
    assert not cursor.has_passed(0, now + 1)
    cursor.advance(0, now + 1)
    in_new_kafka.advance(0, now + 60_000)
    assert first < cursor.version < in_new_kafka.version


def test_watermarks_too_large_for_one_record_come_back_whole_and_can_be_cleared():
    state, root = RootState(), b'["p","1"]'
    group = state.group("odds_prices", ("1",))
    group.listed["all"] = AsOf(5, 5)
    group.watermarks = {
        (f"{number:0290}",): {"patch": AsOf(number, number + 7)} for number in range(80_000)
    }
    records = dict(watermarks.records_of(root, state))
    assert max(map(len, records.values())) < MAX_MESSAGE_BYTES < sum(map(len, records.values()))
    watermarks.restore(root, restored := RootState(), records)
    assert restored.group("odds_prices", ("1",)) == group

    group.watermarks.clear()
    watermarks.restore(
        root, cleared := RootState(), records | dict(watermarks.records_of(root, state))
    )
    assert cleared.group("odds_prices", ("1",)) == group
