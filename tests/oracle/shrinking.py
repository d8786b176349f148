"""Makes a script on which the explorer and the reference disagree shorter, for as long as they disagree alike."""

import agreement
import reference

# Taking one of these out alone would break a rule that the generator keeps and the reference doesn't know.
STRUCTURE = {"lock", "unlock", "post", "start", "complete", "drain", "fence", "if", "unless", "goto", "spawn",
             "end", "join", "acquire", "release", "signal"}


def without(code, index):
    def moved(place):
        return place - (place > index)
    return tuple(call._replace(jump=moved(place + call.jump) - moved(place)) if call.jump else call
                 for place, call in enumerate(code) if place != index)


def is_in_loop(code, index):
    """A loop without its call would never come to the next transition."""
    return any(place + call.jump <= index < place for place, call in enumerate(code))


def shorter(script):
    """Without one instruction, or without two of different ranks, such as a send and its receive."""
    places = [(rank, index) for rank, code in enumerate(script.ranks) for index, call in enumerate(code)
              if not {call.name, call.kind} & STRUCTURE
              and not call.persistent and not is_in_loop(code, index)]
    singles = [{rank: index} for rank, index in reversed(places)]
    pairs = [dict([one, other]) for one in places for other in places if one[0] < other[0]]
    for gone in singles + pairs:
        ranks = tuple(without(code, gone[rank]) if rank in gone else code for rank, code in enumerate(script.ranks))
        if all(call.jump or call.name not in ("if", "unless", "goto") for code in ranks for call in code):
            yield script._replace(ranks=ranks)


def recurrence(explorer, script, earlier, large):
    """The same disagreement on this script, or None."""
    protocol, search, setup = earlier.where
    try:
        verdicts = agreement.judge(explorer, script, [protocol], setup, large)
        agreement.compare(explorer, script, verdicts, [search], setup)
    except agreement.Disagreement as disagreement:
        if disagreement.what.split(" rank")[0] == earlier.what.split(" rank")[0]:
            return disagreement
    except reference.TooLarge:
        pass
    return None


def shrink(explorer, disagreement, large):
    while found := next(filter(None, (recurrence(explorer, script, disagreement, large)
                                      for script in shorter(disagreement.script))), None):
        disagreement = found
    return disagreement
