"""Source lines as HTML, coloured by Pygments."""
import os

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.c_cpp import CLexer, CppLexer
from pygments.lexers.fortran import FortranFixedLexer, FortranLexer
from pygments.lexers.python import PythonLexer

from . import statements
from .report import Excerpt
from .text import printable

_FORTRAN = {"fixed": FortranFixedLexer, "free": FortranLexer}


def lines(excerpt: Excerpt) -> list[Markup]:
    code = "".join(printable(line).replace("\n", " ") + "\n" for line in excerpt.lines)
    suffix, form = os.path.splitext(excerpt.file)[1], statements.form(excerpt.file)
    lexer = _FORTRAN[form] if form else {".c": CLexer, ".py": PythonLexer}.get(suffix, CppLexer)
    begins_in_comment = lexer in (CLexer, CppLexer) and "*/" in code.partition("/*")[0]
    html = highlight("/*\n" * begins_in_comment + code, lexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")[begins_in_comment:-1]]
