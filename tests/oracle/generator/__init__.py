"""Makes a script from a string of random bytes.

A script is a sequence of episodes, each of which adds matching calls to a few ranks. That alone would be correct;
errors come from wildcards that take the wrong message, from calls that change places, and from a few slips.
"""

from generator import habits, hybrid, patterns, persistent, services
from generator.builder import Builder
from generator.collectives import add_collective
from generator.files import add_file_rounds
from generator.messages import add_completion, add_message
from generator.windows import add_window_phases
from scripts import INTER, LINE, OTHERS, WORLD

CHOICES = 400  # the bytes that make a script

FOR_TWO = ([add_message] * 8 + [add_completion] * 3 + [add_collective] * 4 + [patterns.add_branch] * 7
           + [patterns.add_burst, patterns.add_cancel, patterns.add_assertion, persistent.add_persistent_messages] * 2
           + [patterns.add_exchange, patterns.add_ready_send, patterns.add_nobody, patterns.add_freed_send,
              patterns.add_second_probe, persistent.add_persistent_collective, persistent.add_joint_launch,
              persistent.add_partitioned])
FOR_THREE = FOR_TWO + [patterns.add_late_sender] * 8 + [patterns.add_service] + [patterns.add_endless_loop] * 2


def build(choices, large, family="run"):
    builder = Builder(choices)
    if family == "hybrid":
        return builder.pick([hybrid.build_threads, hybrid.build_shared])(builder, large)
    if family == "services":
        services.build(builder)
        return builder.finish()
    builder.comm = builder.pick([WORLD, WORLD, LINE, INTER] + [OTHERS] * (builder.size > 2))
    if family == "files":
        add_file_rounds(builder, large)
    elif family == "habits":
        habits.build(builder, FOR_THREE if builder.size > 2 else FOR_TWO)
    elif builder.chance(35):
        add_window_phases(builder, large)
    else:
        budget = 5 + builder.number(8) + 7 * large
        for _ in range(15):
            if builder.length() < budget:
                builder.pick(FOR_THREE if builder.size > 2 else FOR_TWO)(builder)
        if builder.chance(50):
            patterns.add_branch(builder)
    for rank in range(builder.size):
        if builder.open[rank] and builder.chance(55):
            add_completion(builder, rank)
    return builder.finish()
