"""Turns parsed JSON into dataclasses, as their annotations say, and names the place where it doesn't fit them."""
import dataclasses
import functools
import types
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

T = TypeVar("T")
_Decoder = Callable[[Any], Any]
_NAMES = {str: "a string", int: "a whole number", float: "a number", bool: "true or false", list: "a list",
          dict: "an object"}


class Misfit(ValueError):
    """A value is not what its place calls for."""

    def __init__(self, problem: str, place: str = "") -> None:
        self.problem, self.place = problem, place

    def __str__(self) -> str:
        return f"{self.place.lstrip('.') or 'the document'} {self.problem}"


def _expect(kind: type, value: Any) -> Any:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise Misfit(f"is not {_NAMES[kind]}")


def _each(members: Iterable[tuple[Any, Any, _Decoder]]) -> dict[Any, Any]:
    decoded = {}
    for key, value, decoder in members:
        try:
            decoded[key] = decoder(value)
        except Misfit as misfit:
            step = f"[{key}]" if isinstance(key, int) else f".{key}"
            raise Misfit(misfit.problem, step + misfit.place) from None
    return decoded


def _one_of(choices: tuple[Any, ...], value: Any) -> Any:
    if value not in choices:
        raise Misfit(f"is not one of {', '.join(choices)}")
    return value


def _record(kind: Any) -> _Decoder:
    """Members that the class lacks are skipped, and null stands for a field's default."""
    fields = dataclasses.fields(kind)
    decoders = {field.name.rstrip("_"): (field.name, _decoder(cast(Any, field.type))) for field in fields}
    required = [field.name for field in fields if field.default is field.default_factory is dataclasses.MISSING]

    def decode_record(value: Any) -> Any:
        members = _each((known[0], member, known[1]) for name, member in _expect(dict, value).items()
                        if member is not None and (known := decoders.get(name)))
        for name in required:
            if name not in members:
                raise Misfit(f"lacks '{name.rstrip('_')}'")
        return kind(**members)
    return decode_record


@functools.cache
def _decoder(kind: Any) -> _Decoder:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda value: value
    if dataclasses.is_dataclass(kind):
        return _record(kind)
    if origin is None:
        return functools.partial(_expect, kind)
    if origin is Literal:
        return functools.partial(_one_of, arguments)
    if origin in (types.UnionType, Union):  # X | None, whose null the record has dealt with
        return _decoder(arguments[0])
    inner = _decoder(arguments[-1])
    if origin is list:
        return lambda value: list(_each((i, item, inner) for i, item in enumerate(_expect(list, value))).values())
    return lambda value: _each((key, item, inner) for key, item in _expect(dict, value).items())


def decode(kind: type[T], value: Any) -> T:
    decoded: T = _decoder(cast(Any, kind))(value)
    return decoded
