"""Puts the explorer's evidence for a cause into words: a sentence, a hint, notes on lines, and what passes instead."""
import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from . import object_reductions, words
from .report import Cause, Citation, Finding, Location, Report, Sequel
from .story import Place, Story, own_frames, places

_MOST_CALLERS = 12
# Their values mean different things on different ranks.
_ONE_SIDED = ("function", "group", "sendcount", "recvcount", "sendtype", "recvtype")
_POINT_TO_POINT = ("send", "recv", "probe")
_COLLECTIVE_HINT = "Every rank of a communicator must call the same collectives in the same order: "
_HINTS = {
    ("skipped", True): _COLLECTIVE_HINT + "make the condition around this one the same on all of them.",
    ("skipped", False): "Leave out a send and its receive together or not at all; an empty message can stand in.",
    ("fewer", True): _COLLECTIVE_HINT + "agree on the number of rounds, and on those that are left out.",
    ("fewer", False): "Make both sides agree on the number of messages.",
    ("extra", True): _COLLECTIVE_HINT + "have all of them make this call, or none.",
    ("extra", False): "Give the extra call a partner on the other rank, or leave it out.",
    ("departure", True): _COLLECTIVE_HINT + "see why the condition that leads here differs between them.",
    ("departure", False): "See why these ranks take another branch, and give their calls partners in the same order.",
    ("stolen", False): "Keep the wildcard from messages that are meant for later receives: give each phase its own tag "
                       "or communicator, or name the source.",
    ("choice", False): "Messages from different ranks can arrive in any order: name the source, tell them apart by "
                       "tag, or go by the status.",
    ("buffering", True): "A collective may wait for all ranks: keep collectives and messages in the same order on all.",
    ("buffering", False): "A send may wait for its receive: post the receive first, or use MPI_Isend or MPI_Sendrecv. "
                          "Never rely on buffering.",
    ("tag", False): "Use the same tag on both sides, or receive with MPI_ANY_TAG.",
    ("communicator", False): "Send and receive on the same communicator: a duplicate, or a part, is another one.",
}


def _is_collective(call: Citation) -> bool:
    return not any(part in call.function.lower() for part in _POINT_TO_POINT)


def _is_plain_probe(call: Citation) -> bool:
    return call.function in ("MPI_Probe", "MPI_Iprobe")


class Account:
    """What there is to say about a finding's cause."""

    def __init__(self, story: Story, cause: Cause, call: Citation) -> None:
        self._story, self._report, self._cause, self._call = story, story.report, cause, call
        self._here = next(iter(own_frames(story.report, call.stack)), None)
        self.leads = bool(story.finding.waits or story.finding.sides)  # since the finding's own places say little
        self._who = words.ranks(cause.ranks)
        self._its = "its" if len(cause.ranks) == 1 else "their"
        is_rest = len(cause.others) > 1 and len({*cause.others, *cause.ranks}) == story.report.program.ranks
        self._others = "the others" if is_rest else words.ranks(cause.others)

    @staticmethod
    def of(story: Story) -> "Account | None":
        cause = story.finding.cause
        return Account(story, cause, cause.call) if cause and cause.call else None

    def _at(self, call: Citation) -> str:
        return f" ({position})" if (position := self._story.position([call], self._here)) else ""

    def _message(self, send: Citation) -> str:
        line = self._story.line(send, self._here)
        return f"rank {send.rank}'s {words.spelled_ordinal(send.sends or 1)} send" + (line and f" ({line})")

    def _absence(self) -> str:
        call, nth = self._call, words.ordinal(self._call.ordinal or 1)
        what = f"a call of this {call.function}, or left the loop early" if self._cause.kind == "fewer" else \
            f"this {call.function}"
        if call.ordinal is None:
            return f"{self._who} skipped {what}"
        if self._cause.others:
            return f"{self._who} skipped {what}; for {self._others} it is the {nth} call here"
        return f"{self._who} skipped {what}; it would have been {self._its} {nth} call here"

    def _surplus(self) -> str:
        usual = self._cause.instead
        before = f"before the {usual.function}{self._at(usual)}" if usual else "before the end"
        unlike = self._others if self._cause.others else "in the earlier rounds"
        return f"{self._who} made an extra {self._call.function} here, {before}, unlike {unlike}"

    def _departure(self) -> str:
        cause, usual = self._cause, self._cause.instead
        due = f"{usual.function}{self._at(usual)}" if usual else ""
        theirs = f"{self._others} {words.of_ranks(cause.others, f'calls {due}' if due else 'ends')}"
        number = self._call.ordinal or 1
        again = f" a {words.ordinal(number)} time" if number > 1 else ""
        return (f"{self._who} {words.of_ranks(cause.ranks, 'calls')} this {self._call.function}{again} where "
                + (theirs if cause.others else f"{due} came in the earlier rounds"))

    def _argument(self) -> str:
        cause, name = self._cause, self._cause.argument or ""
        odd, usual = (next(side.arguments[name] for side in self._story.finding.sides if ranks[0] in side.ranks)
                      for ranks in (cause.ranks, cause.others))
        count = self._story.count([self._call])
        return (f"{self._who} {words.of_ranks(cause.ranks, 'passes')} {name}={odd} to this {self._call.function}, and "
                f"{self._others} {name}={usual}" + (count and f"; it is {self._its} {count} here"))

    def _wildcard(self, send: Citation) -> str:
        cause = self._cause
        taker = "wildcard" if "wildcard" in (cause.choice or "") else "receive"  # a hint lets that overtake
        taken = f"the {taker} {'probe found' if _is_plain_probe(self._call) else 'took'} {self._message(send)}"
        if cause.receive:
            line = self._story.line(cause.receive, self._here)
            needy = "probe" if _is_plain_probe(cause.receive) else "receive"
            return f"{taken}, which {f'the {needy} at {line}' if line else f'a later {needy}'} needed"
        sent = [sequel.send for sequel in (cause.passing.sequels[:1] if cause.passing else ())]
        rivals = [other for other in sent if other and (other.rank, other.sends) != (send.rank, send.sends)]
        return taken + (f" ahead of {self._message(rivals[0])}" if rivals else "")

    def _leeway(self) -> str:
        rank, function = self._call.rank, self._call.function
        if _is_collective(self._call):
            return f"the program relies on rank {rank} leaving this {function} before all ranks have joined"
        return f"the program relies on buffering: rank {rank}'s {function} blocks, so its receive is never reached"

    def _near_miss(self, send: Citation) -> str:
        cause, call = self._cause, self._call
        waiting = f"this {call.function} of rank {call.rank}"
        sent = f"rank {send.rank}'s {send.function}{self._at(send)}"
        if cause.kind == "tag":
            return f"{waiting} wants tag {cause.wanted_tag}, but {sent} has tag {cause.sent_tag}"
        return f"{waiting} would match {sent}, but their communicators differ"

    def sentence(self) -> str:
        cause = self._cause
        if cause.send:
            return self._wildcard(cause.send) if cause.choice else self._near_miss(cause.send)
        wordings = {"skipped": self._absence, "fewer": self._absence, "extra": self._surplus,
                    "argument": self._argument, "departure": self._departure, "buffering": self._leeway}
        return wordings[cause.kind]() if cause.kind in wordings else f"it is decided here, where {cause.choice}"

    def hint(self) -> str | None:
        cause = self._cause
        if cause.kind == "choice" and not cause.send:
            return None
        calls = [self._call, *filter(None, [cause.instead] if cause.kind == "departure" else [])]
        return _HINTS.get((cause.kind, any(map(_is_collective, calls)))) or _HINTS.get((cause.kind, False))

    def _note(self, call: Citation, ranks: list[int], label: str) -> Iterator[Location]:
        frame = next(iter(own_frames(self._report, call.stack)), None)
        count = self._story.count([call])
        if frame is None:
            return
        for rank in ranks:
            yield Location(rank, frame.file, frame.line, frame.function, label + (count and f" ({count})"), call.stack,
                           call.event if rank == call.rank else None, role="cause")

    def notes(self) -> Iterator[Location]:
        """The calls that the sentence speaks of, beginning with "this" one."""
        cause, call = self._cause, self._call
        if cause.kind in ("skipped", "fewer"):
            yield from self._note(call, cause.ranks, "does not get here" if cause.kind == "fewer" else "skips it")
            yield from self._note(call, cause.others, "calls it")
            yield from self._note(cause.instead, cause.ranks, "comes here instead") if cause.instead else ()
        elif cause.kind in ("extra", "departure", "argument"):
            yield from self._note(call, cause.ranks, "calls it")
            label = "comes here without it" if cause.others else "has otherwise come straight here"
            yield from self._note(cause.instead, cause.others or cause.ranks, label) if cause.instead else ()
        else:
            labels = {"stolen": "takes the wrong message", "choice": "makes the decisive choice"}
            yield from self._note(call, [call.rank], labels.get(cause.kind, "waits"))
            yield from self._note(cause.send, [cause.send.rank], "sends that message") if cause.send else ()
            yield from self._note(cause.receive, [cause.receive.rank], "needs it") if cause.receive else ()

    def places(self) -> list[Place]:
        return places(list(self.notes()), self._report)

    def other_places(self) -> list[Place]:
        """Those of the finding. Where ranks fail together, a place that the cause has shown needn't come again."""
        shown = [place.lines for place in self.places()] if self.leads else []
        return [place for place in self._story.places if place.lines not in shown]

    def _sequel(self, sequel: Sequel) -> str:
        call = sequel.call
        if sequel.send is None:
            return f"{sequel.choice}{self._at(call)}"
        verb = "finds" if _is_plain_probe(call) else "takes"
        return f"rank {call.rank}'s {call.function}{self._at(call)} {verb} {self._message(sequel.send)}"

    def passing(self) -> tuple[str, list[str]] | None:
        """A heading, and what happens on the nearest schedule without the error."""
        cause, passing = self._cause, self._cause.passing
        if passing is None:
            return None
        rows = list(map(self._sequel, passing.sequels))
        if cause.kind == "buffering":
            rows.insert(0, f"calls such as rank {self._call.rank}'s {self._call.function} wait for no partner")
        elif not rows:
            rows.append("that call goes the other way")
        if passing.calls_followed is None:
            return "In the nearest schedule that passes", [*rows, "all ranks end without an error"]
        return "In the nearest schedule that gets further", [
            *rows, f"no error comes in the next {passing.calls_followed:,} calls, which is as far as it was followed"]


def _odd_argument(story: Story) -> Cause | None:
    """Of a collective mismatch: a few ranks pass one value, and all others another."""
    finding = story.finding
    pair = [location.rank for location in finding.locations[:2]]
    for name in finding.differing:
        ranks: dict[str | None, list[int]] = defaultdict(list)
        for side in finding.sides:
            ranks[side.arguments.get(name)] += side.ranks
        if name in _ONE_SIDED or len(ranks) != 2 or None in ranks:
            continue
        few, many = sorted((sorted(members) for members in ranks.values()), key=len)
        call = next((story.events.get(each.event) for each in finding.locations if each.rank == few[0]), None)
        if call and len(few) < len(many) and sum(rank in few for rank in pair) == 1:
            cited = Citation(few[0], call.function or "", call.arguments, call.stack, call.ordinal, call.id)
            return Cause("argument", ranks=few, event=call.id, others=many, call=cited, argument=name)
    return None


def _callers(place: Place) -> Iterator[Location]:
    callee = place.first.function
    for frame in place.callers:
        yield Location(None, frame.file, frame.line, frame.function, f"calls {callee}", role="caller")
        callee = frame.function


def _more_locations(story: Story, account: Account | None) -> list[Location]:
    """The lines of the cause. A finding with one place, or a leak, also gets those that call the helper it lies in."""
    notes = account.places() if account else []
    is_traced = story.finding.cause and story.finding.cause.choice
    more = [dataclasses.replace(place.first, rank=None, event=None) if not (is_traced and place.first.event)
            else place.first for place in notes]
    is_alone = len(story.finding.locations) == 1 or story.finding.class_ == "leak"
    callers = [caller for place in story.places if is_alone for caller in _callers(place)]
    known = {(location.file, location.line) for location in story.finding.locations}
    fresh = {(each.file, each.line): each for each in (*callers[:_MOST_CALLERS], *more)}
    return sorted((each for line, each in fresh.items() if line not in known), key=lambda each: each.role != "cause")


def complete(report: Report, finding: Finding, stored: dict[str, Any]) -> None:
    """For a finding of a fresh report, in both of its forms."""
    story = Story(report, finding)
    finding.cause = finding.cause or _odd_argument(story)
    if finding.cause:
        object_reductions.retell(story, finding.cause)
    account = Account.of(story)
    if account and finding.cause:
        finding.cause.text = account.sentence()
        finding.hint = account.hint() or finding.hint
        stored |= {"cause": dataclasses.asdict(finding.cause), "hint": finding.hint}
    more = _more_locations(story, account)
    finding.locations += more
    stored["locations"] += [{name: value for name, value in dataclasses.asdict(location).items()
                             if name not in ("library", "thread")} for location in more]
