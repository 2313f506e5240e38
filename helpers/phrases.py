"""Small pieces of English that messages, labs and reports share."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object) -> str:
    """A user's name or value on one line, cut short if it is long."""
    text = " ".join(str(value).split())
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def listed(values: Iterable[object], most: int = 8) -> str:
    """'a', 'b' and 'c', with any past the first few counted instead."""
    values = list(values)
    parts = [quoted(value) for value in values[:most]]
    if len(values) > most:
        parts.append(f"{len(values) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def left_out(names: Sequence[object], reason: str) -> str:
    """`reason` is about one column and starts with "it"."""
    return f"Left out {listed(names)}: {reason if len(names) == 1 else 'each' + reason[2:]}."
