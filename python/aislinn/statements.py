"""The lines of a Fortran statement. Debug information names only one of them, as a rule the last."""
import os
import re
from collections.abc import Sequence

_FORMS = {**dict.fromkeys((".f", ".for", ".ftn", ".fpp", ".f77"), "fixed"),
          **dict.fromkeys((".f90", ".f95", ".f03", ".f08"), "free")}
_FARTHEST = 20
_IS_COMMENT = {"fixed": re.compile(r"[cC*#]|(?! {5}!)\s*(!|$)"), "free": re.compile(r"#|\s*(!|$)")}
_FIXED_CONTINUATION = re.compile(r" {5}[^\s0]|\t[1-9]")
# Up to a comment. A text that is left open runs to the end of the line.
_FREE_CODE = re.compile(r"""(?:[^!'"]+|'[^']*'?|"[^"]*"?)*""")


def form(file: str) -> str | None:
    """As gfortran takes it by default; None if it isn't Fortran."""
    return _FORMS.get(os.path.splitext(file)[1].lower())


def _continues(source_form: str, earlier: str, later: str) -> bool:
    if source_form == "fixed":
        return bool(_FIXED_CONTINUATION.match(later))
    code = _FREE_CODE.match(earlier)
    return later.lstrip().startswith("&") or bool(code and code[0].rstrip().endswith("&"))


def _end(source_form: str, lines: Sequence[str], index: int, direction: int) -> int:
    for other in range(index + direction, index + direction * _FARTHEST, direction):
        if not 0 <= other < len(lines):
            break
        if _IS_COMMENT[source_form].match(lines[other]):
            continue
        if not _continues(source_form, lines[min(index, other)], lines[max(index, other)]):
            break
        index = other
    return index


def around(file: str, lines: Sequence[str], first: int, number: int) -> range:
    """The numbers of the statement's lines, among lines that are numbered from `first`."""
    source_form, index = form(file), number - first
    if source_form is None or not 0 <= index < len(lines):
        return range(number, number + 1)
    return range(first + _end(source_form, lines, index, -1), first + _end(source_form, lines, index, 1) + 1)
