"""What `check` says."""

from dataclasses import dataclass
from html import escape

# The mark and the words carry the meaning; the colour only repeats it.
LOOKS = {"passed": ("✓", "#009E73"), "wrong": ("✗", "#D55E00"), "waiting": ("○", "#8A8A8A")}


@dataclass(frozen=True)
class Verdict:
    state: str
    message: str

    @property
    def passed(self) -> bool:
        return self.state == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{LOOKS[self.state][0]} {self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left: 4px solid {LOOKS[self.state][1]}; padding: 4px 10px; "
        style += "white-space: pre-wrap; overflow-wrap: anywhere"
        text = escape(repr(self), quote=False)
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{text}</div>'


def passed(message: str) -> Verdict:
    return Verdict("passed", f"Correct. {message}".strip())


def waiting(task: str, message: str) -> Verdict:
    return Verdict("waiting", f'{task}: not attempted yet. {message} Stuck? Run hint("{task}").')


def wrong(*lines: str) -> Verdict:
    return Verdict("wrong", "Not yet. " + "\n".join(line for line in lines if line))
