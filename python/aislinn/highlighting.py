"""Source lines as HTML, coloured by Pygments."""
import os

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.c_cpp import CLexer, CppLexer

from .report import Excerpt
from .text import printable


def lines(excerpt: Excerpt) -> list[Markup]:
    code = "".join(printable(line).replace("\n", " ") + "\n" for line in excerpt.lines)
    begins_in_comment = "*/" in code.partition("/*")[0]
    lexer = CLexer if os.path.splitext(excerpt.file)[1] == ".c" else CppLexer
    html = highlight("/*\n" * begins_in_comment + code, lexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")[begins_in_comment:-1]]
