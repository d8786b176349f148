"""The reference interpreter itself, on examples whose results the MPI standard gives."""

import pytest

from reference import judge
from scripts import parse


def verdict(*ranks, protocol="full"):
    return judge(parse("".join("rank\n" + code.replace("; ", "\n") + "\n" for code in ranks)), protocol)


@pytest.mark.parametrize("protocol, error", [("full", "deadlock"), ("rendezvous", "deadlock"), ("eager", "")])
def test_an_exchange_that_relies_on_buffering(protocol, error):
    assert verdict("send kind='standard' peer=1; recv peer=1", "send kind='standard'; recv",
                   protocol=protocol).error == error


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


@pytest.mark.parametrize("protocol, error", [("full", "livelock"), ("eager", "")])
def test_polling_for_a_send_to_be_buffered(protocol, error):
    assert verdict("send kind='standard' slot=0; wait kind='all' mask=1 poll=1; if jump=-1; recv",
                   protocol=protocol).error == error


@pytest.mark.parametrize("kind, error", [("", ""), ("local", "a race on the window")])
def test_a_message_orders_a_put_only_after_a_flush(kind, error):
    assert verdict("recv peer=1; load",
                   f"lock kind='shared'; access kind='put'; flush kind='{kind}'; send kind='standard'; unlock"
                   ).error == error
