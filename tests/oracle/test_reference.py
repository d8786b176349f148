"""The reference interpreter itself, on examples whose results the MPI standard gives."""

import pytest

from reference import judge
from scripts import INTER, parse

DEADLOCK, RACE, BROKEN = {"mpi/deadlock"}, {"mpi/rma-race"}, {"mpi/rma-sync/broken-assertion"}
BARRIER = "collective kind='barrier'"


def verdict(*ranks, protocol="full"):
    script = parse("".join("rank\n" + code.replace("; ", "\n") + "\n" for code in ranks))
    return judge(script, [protocol])[protocol]


@pytest.mark.parametrize("protocol, errors", [("full", DEADLOCK), ("rendezvous", DEADLOCK), ("eager", set())])
def test_an_exchange_that_relies_on_buffering(protocol, errors):
    assert verdict("send kind='standard' peer=1; recv peer=1", "send kind='standard'; recv",
                   protocol=protocol).errors == errors


def test_messages_of_one_sender_keep_their_order():
    outputs = verdict("recv peer=-1; print; recv peer=-1; print; recv peer=-1; print",
                      "send kind='standard' value=5; send kind='standard' value=6",
                      "send kind='standard' value=7").outputs
    assert outputs[0] == {"7 5 6 ", "5 7 6 ", "5 6 7 "}


@pytest.mark.parametrize("protocol, texts", [("full", {"5 ", "7 "}), ("rendezvous", {"7 "})])
def test_a_broadcast_need_not_synchronise(protocol, texts):
    broadcast = "collective kind='bcast' mask=15"
    assert verdict(f"{broadcast}; send kind='standard' peer=1 value=5",
                   f"recv peer=-1; print; {broadcast}; recv peer=-1",
                   f"send kind='standard' peer=1 value=7 slot=0; {broadcast}; wait kind='all' mask=1",
                   protocol=protocol).outputs[1] == texts


@pytest.mark.parametrize("protocol, errors", [("full", {"mpi/livelock"}), ("eager", set())])
def test_polling_for_a_send_to_be_buffered(protocol, errors):
    assert verdict("send kind='standard' slot=0; wait kind='all' mask=1 poll=1; if jump=-1; recv",
                   protocol=protocol).errors == errors


def test_an_error_that_only_follows_another_is_not_first():
    found = verdict("send kind='standard' peer=1 type='unsigned'", "recv; abort")
    assert (found.errors, found.first) == ({"mpi/type-mismatch", "base/abort"}, {"mpi/type-mismatch"})


@pytest.mark.parametrize("comm, errors", [(0, set()), (INTER, {"mpi/early-ready-send"})])
def test_a_barrier_between_groups_orders_nothing_within_one(comm, errors):
    barrier = f"{BARRIER} comm={comm}"
    assert verdict(f"recv peer=2 slot=0; {barrier}; wait kind='all' mask=1", barrier,
                   f"{barrier}; send kind='ready'").errors == errors


def test_persistent_collectives_match_as_they_were_made():
    both = "collective kind='bcast' mask=15 slot=0 persistent=1; collective kind='barrier' slot=1 persistent=1"
    assert not verdict(f"{both}; launch mask=1; launch mask=2; wait kind='all' mask=3",
                       f"{both}; launch mask=2; launch mask=1; wait kind='all' mask=3").errors


@pytest.mark.parametrize("second, errors", [("ready slot=0 value=1", set()), ("print", DEADLOCK)])
def test_a_partitioned_send_needs_all_its_partitions(second, errors):
    made = "kind='partitioned' slot=0 persistent=1; launch mask=1"
    assert verdict(f"send peer=1 {made}; ready slot=0; {second}; wait kind='all' mask=1",
                   f"recv {made}; wait kind='all' mask=1").errors == errors


@pytest.mark.parametrize("flush, errors", [("", set()), ("kind='local'", RACE), ("window=1", RACE)])
def test_a_message_orders_a_put_only_after_a_flush_of_its_window(flush, errors):
    assert verdict("recv peer=1; load",
                   f"lock kind='shared'; lock kind='shared' window=1; access kind='put'; flush {flush}; "
                   "send kind='standard'; unlock window=1; unlock").errors == errors


@pytest.mark.parametrize("count, errors", [(1, set()), (2, RACE)])
def test_an_access_races_on_any_of_its_elements(count, errors):
    assert verdict("fence; load cell=1; fence", f"fence; access kind='put' count={count}; fence").errors == errors


@pytest.mark.parametrize("target, origin, errors", [
    ("fence asserts='noput'; fence", "fence; access kind='get' result=0; fence", set()),
    ("fence asserts='noput'; fence", "fence; access kind='put'; fence", BROKEN),
    ("store; fence asserts='nostore'", "fence", {"mpi/rma-sync/false-assertion"}),
    ("post mask=2 asserts='nocheck'; drain", "start mask=1 asserts='nocheck'; complete", BROKEN),
    (f"post mask=2 asserts='nocheck'; {BARRIER}; drain", f"{BARRIER}; start mask=1 asserts='nocheck'; complete", set()),
    ("lock kind='exclusive'; unlock", "lock kind='shared' asserts='nocheck'; unlock", BROKEN),
    (f"lock kind='exclusive'; unlock; {BARRIER}", f"{BARRIER}; lock kind='shared' asserts='nocheck'; unlock", set()),
    ("post; drain", "lock kind='shared'; unlock", {"mpi/rma-sync/locked-and-exposed"})])
def test_the_assertions_of_epochs(target, origin, errors):
    assert verdict(target, origin).errors == errors


@pytest.mark.parametrize("first, texts", [("probe peer=1", {"11 "}), ("probe peer=1 poll=1", {"0 ", "11 "})])
def test_a_poll_does_not_deny_a_probed_message(first, texts):
    assert verdict(f"{first}; probe peer=1 poll=1; print; recv peer=1", "send kind='standard'").outputs[0] == texts


@pytest.mark.parametrize("receiver, errors", [("recv; send kind='buffered'", set()),
                                              ("send kind='buffered'; recv", {"mem/write-to-pending-buffer"})])
def test_only_an_answer_gives_back_the_buffer_of_a_freed_send(receiver, errors):
    assert verdict("room 1; send kind='standard' peer=1 slot=0; free slot=0; recv peer=1; reuse slot=0",
                   receiver).errors == errors


@pytest.mark.parametrize("order, errors", [(f"wait kind='all' mask=1; {BARRIER}", set()),
                                           (f"{BARRIER}; wait kind='all' mask=1", RACE)])
def test_a_receive_uses_its_part_of_a_window_until_the_wait(order, errors):
    assert verdict(f"recv peer=1 slot=0 exposed=1; {order}",
                   f"send kind='synchronous'; {BARRIER}; lock kind='shared'; access kind='get' result=0; unlock"
                   ).errors == errors


@pytest.mark.parametrize("tag, warnings", [(0, {"mpi/startall-order"}), (1, set())])
def test_the_order_of_a_joint_start(tag, warnings):
    send = "send kind='standard' peer=1 persistent=1"
    assert verdict(f"{send} slot=0; {send} slot=1 tag={tag}; launch mask=3; wait kind='all' mask=3",
                   f"recv; recv tag={tag}").warnings == warnings
