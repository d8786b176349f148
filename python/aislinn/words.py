"""Numbers, sizes and sets of ranks as people write them."""
import re
from collections.abc import Iterable

_MOST_RUNS = 12
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_PLURALS = {"is": "are", "has": "have", "was": "were"}


def counted(number: float, noun: str) -> str:
    figure = f"{number:,.0f}" if number < 1e15 else f"about {min(number, 1e308):.1e}".replace("e+", "e")
    return f"{figure} {noun}{'' if number == 1 else 's'}"


def ordinal(number: int) -> str:
    suffix = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def spelled_ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if 1 <= number <= len(_ORDINALS) else ordinal(number)


def size(count: float) -> str:
    for unit, worth in (("GB", 2**30), ("MB", 2**20), ("KB", 2**10)):
        if count >= worth:
            return f"{count / worth:.{1 if count < 10 * worth else 0}f} {unit}".replace(".0", "")
    return counted(count, "byte")


def ranks(numbers: Iterable[int], *, in_message: bool = False) -> str:
    """Such as "rank 3", or "ranks 0, 2 and 4-9". A message spells out three in a row, and leaves out none."""
    ordered = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    shortest = 4 if in_message else 3
    parts = [part for run in runs for part in (map(str, run) if len(run) < shortest else [f"{run[0]}-{run[-1]}"])]
    if len(parts) > _MOST_RUNS and not in_message:
        return f"{len(ordered)} ranks ({', '.join(parts[:_MOST_RUNS])}, ...)"
    return f"{'rank' if len(ordered) == 1 else 'ranks'} {joined(parts)}" if parts else "no rank"


def ranks_within(numbers: list[int], width: int) -> str:
    """The fullest name of these ranks that has no more characters."""
    ordered, whole = sorted(set(numbers)), ranks(numbers)
    steps = {after - before for before, after in zip(ordered, ordered[1:])}
    strided = [f"ranks {ordered[0]},{ordered[1]},…,{ordered[-1]}"] if len(steps) == 1 else []
    names = [whole, whole.replace(" and ", ", "), *strided]
    return next((name for name in names if len(name) <= width), counted(len(ordered), "rank"))


def spell_ranks(text: str) -> str:
    """A text of the explorer's, which leaves its sets of ranks to be worded here (src/findings/wording.h)."""
    return re.sub("\2([0-9 ]+)\3", lambda listed: ranks(map(int, listed[1].split()), in_message=True), text)


def actor(rank: int, thread: int | None) -> str:
    return f"rank {rank}" if thread is None else f"rank {rank}, thread {thread}"


def of_ranks(numbers: list[int], doing: str) -> str:
    """What one rank does, such as "waits here", in the form that suits these ranks."""
    verb, space, rest = doing.partition(" ")
    if len(set(numbers)) < 2 or not (verb.isalpha() and verb.islower()):
        return doing
    return (_PLURALS.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", verb)) + space + rest


def joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def sentence(text: str) -> str:
    """Begins with a capital, unless it begins with a name from the program, and ends with a full stop."""
    first_word = text.partition(" ")[0].removesuffix("'s")
    return (text[:1].upper() + text[1:] if first_word.isalpha() else text) + ("" if text.endswith(".") else ".")


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[:width - 1] + "…"
