"""The reference interpreter: runs a script on every schedule, by the MPI standard's rules and with no reduction.

It shares nothing with the explorer. steps.py has its transitions, and graph.py says what their graph means.
"""

from reference.graph import TooLarge, Verdict, judge

__all__ = ["TooLarge", "Verdict", "judge"]
