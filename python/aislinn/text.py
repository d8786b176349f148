"""Between bytes and the text of reports, in which a byte that isn't valid UTF-8 is U+F700 plus the byte."""
import os
import re

_ESCAPED = re.compile("[\udc80-\udcff\uf780-\uf7ff]")
_BYTE = re.compile("[\uf780-\uf7ff]")
# Control characters, those that reorder text or that XML forbids, and the stand-ins for bytes.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\uf780-\uf7ff\ufffe\uffff]")


def to_text(raw: str | bytes) -> str:
    """Bytes, or a path or argument as Python holds it, as a report holds it."""
    def stand_ins(match: re.Match[str]) -> str:
        return "".join(chr(0xF700 + byte) for byte in match[0].encode("utf-8", "surrogateescape"))
    return _ESCAPED.sub(stand_ins, os.fsencode(raw).decode("utf-8", "surrogateescape"))


def to_bytes(text: str) -> bytes:
    return _BYTE.sub(lambda match: chr(ord(match[0]) - 0xF700 + 0xDC00), text).encode("utf-8", "surrogateescape")


def to_native(text: str) -> str:
    """A report's text as a path or argument."""
    return os.fsdecode(to_bytes(text))


def printable(text: str) -> str:
    """Text that is safe on a terminal and in a page: what can't be shown is spelled out, as in \\xe9."""
    def spelled(match: re.Match[str]) -> str:
        code = ord(match[0])
        is_byte = code < 0x100 or 0xF780 <= code <= 0xF7FF or 0xDC80 <= code <= 0xDCFF
        return f"\\x{code & 0xFF:02x}" if is_byte else f"\\u{code:04x}"
    return _UNPRINTABLE.sub(spelled, text.replace("\r\n", "\n"))
