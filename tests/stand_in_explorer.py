#!/usr/bin/python3
"""Takes the explorer's place to try the relays. All play $SCENE, and then the lead becomes $REAL_EXPLORER."""
import json
import os
import select
import signal
import socket
import struct
import sys
import time

LEAD, LARGEST_PACKET = 0, 1 << 15
HEAD = struct.Struct("II")
SIZES = [1, LARGEST_PACKET - HEAD.size, 100, 9000, LARGEST_PACKET - HEAD.size - 1]
MEGABYTE = 72  # packets


class Explorer:
    def __init__(self, number, count, descriptor):
        self.number, self.count, self.socket = number, count, socket.socket(fileno=descriptor)
        self.others = [other for other in range(count) if other != number]
        self.sent, self.received = [0] * count, [0] * count

    def send(self, to, content):
        self.socket.send(HEAD.pack(self.number, to) + content)

    def receive(self):
        packet = self.socket.recv(2 * LARGEST_PACKET)
        source, to = HEAD.unpack_from(packet)
        assert to == self.number
        return source, packet[HEAD.size:]

    def send_next(self, to):
        self.send(to, numbered(self.number, self.sent[to]))
        self.sent[to] += 1

    def receive_next(self):
        source, content = self.receive()
        assert content == numbered(source, self.received[source])
        self.received[source] += 1


def numbered(source, number):
    size = SIZES[number % len(SIZES)]
    return (struct.pack("IB", number, source) * (size // 5 + 1))[:size]


def wait_for_file(name):
    while not os.path.exists(name):
        time.sleep(0.01)


def flood(explorer):
    """All write more than an inbox holds before any reads."""
    for _ in range(40 * MEGABYTE // len(explorer.others)):
        for other in explorer.others:
            explorer.send_next(other)
    while sum(explorer.received) < sum(explorer.sent):
        explorer.receive_next()
    for other in explorer.others if explorer.number == LEAD else []:
        wait_for_file(f"flooded-{other}")
    open(f"flooded-{explorer.number}", "w").close()


def pressure(explorer):
    """The writer is held back while the reader is busy, and nothing is lost."""
    if explorer.number == 1:
        wait_for_file("held back")
        for _ in range(100 * MEGABYTE):
            explorer.receive_next()
        explorer.send(LEAD, b"all")
    if explorer.number == LEAD:
        while select.select([], [explorer.socket], [], 0.3)[1] and explorer.sent[1] < 100 * MEGABYTE:
            explorer.send_next(1)
        assert explorer.sent[1] < 50 * MEGABYTE
        open("held back", "w").close()
        while explorer.sent[1] < 100 * MEGABYTE:
            explorer.send_next(1)
        assert explorer.receive() == (1, b"all")


def loss(explorer):
    """One dies with packets unread, and the lead goes on writing to it."""
    if explorer.number == 1:
        select.select([explorer.socket], [], [])
        for _ in range(1000):
            explorer.send_next(LEAD)
        os.kill(os.getpid(), signal.SIGKILL)
    if explorer.number == LEAD:
        explorer.send_next(1)
        for _ in range(1000):
            explorer.receive_next()
        assert explorer.receive() == (1, b"")
        for _ in range(50 * MEGABYTE):
            explorer.send_next(1)


def chatter(explorer):
    """The job ends in the midst of traffic that nobody reads."""
    while explorer.number != LEAD:
        for other in explorer.others:
            explorer.send_next(other)
    explorer.receive_next()


def processor_time(process):
    with open(f"/proc/{process}/stat") as file:
        return sum(map(int, file.read().rpartition(") ")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")


def silence(explorer):
    """An idle relay leaves the core to its explorer."""
    if explorer.number == 1:
        before = processor_time(os.getppid())
        time.sleep(0.5)
        explorer.send(LEAD, b"%f" % (processor_time(os.getppid()) - before))
    if explorer.number == LEAD:
        assert float(explorer.receive()[1]) < 0.1


def assist(scene, number, count, descriptor):
    assert os.path.samefile("/dev/stdin", "/dev/null")
    assert sorted(os.listdir("/proc/self/fd")) == ["0", "1", "2", str(descriptor), "4"]  # the last is the listing's
    explorer = Explorer(number, count, descriptor)
    scene(explorer)
    time.sleep(100)  # as in a long computation


def lead(scene, settings, command):
    scene(Explorer(LEAD, settings.pop("explorers"), settings.pop("cluster_fd")))
    os.execv(os.environ["REAL_EXPLORER"], ["aislinn-explore", json.dumps(settings), *command])


if __name__ == "__main__":
    if sys.argv[1] == "--assist":
        assist(globals()[os.environ["SCENE"]], *map(int, sys.argv[2:]))
    else:
        lead(globals()[os.environ["SCENE"]], json.loads(sys.argv[1]), sys.argv[2:])
