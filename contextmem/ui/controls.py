"""Controls. One declaration gives each its widget, its default and its place in the link."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.ui import link

Value = TypeVar("Value")


@dataclass(frozen=True)
class Control(Generic[Value]):
    key: str
    label: str
    default: Value
    help: str | None

    def parse(self, text: str) -> Value:
        raise NotImplementedError

    @property
    def value(self) -> Value:
        return link.setting(self.key, self.default, self.parse)

    def set(self, value: Value) -> None:
        link.settings()[self.key] = value

    def reset(self) -> None:
        self.set(self.default)

    def take(self, sent: object) -> None:
        """Set a value that the browser sent, if it is one that a link could have held."""
        with suppress(InputError):
            self.set(self.parse(str(sent)))

    def widget_arguments(self) -> dict[str, Any]:
        widget_key = f"control_{self.key}"
        if st.session_state.get(widget_key, self.value) != self.value:
            st.session_state[widget_key] = self.value
        return {
            "label": self.label,
            "help": self.help,
            "key": widget_key,
            "on_change": lambda: self.set(st.session_state[widget_key]),
        }


@dataclass(frozen=True)
class Count(Control[int]):
    low: int
    high: int

    def parse(self, text: str) -> int:
        return int(number_between(text, self.low, self.high, whole=True))

    def show(self) -> int:
        st.number_input(
            min_value=self.low, max_value=self.high, value=self.value, **self.widget_arguments()
        )
        return self.value


@dataclass(frozen=True)
class Choice(Control[str]):
    options: Mapping[str, str]  # Value -> what the visitor reads.
    unknown: str = "there is no such choice"

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise InputError(self.unknown)
        return text

    @property
    def value(self) -> str:
        if link.settings().get(self.key, self.default) not in self.options:
            self.set(self.default)
        return super().value

    def show(self, **style: Any) -> str:
        index = list(self.options).index(self.value)
        st.selectbox(index=index, **self._choice_arguments(), **style)
        return self.value

    def show_as_buttons(self, **style: Any) -> str:
        st.segmented_control(default=self.value, required=True, **self._choice_arguments(), **style)
        return self.value

    def _choice_arguments(self) -> dict[str, Any]:
        choices = {"options": list(self.options), "format_func": self.options.__getitem__}
        return choices | self.widget_arguments()


def number_between(text: str, low: float, high: float, whole: bool) -> float:
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        kind = "a whole number" if whole else "a number"
        raise InputError(f"it must be {kind} from {_shown(low)} to {_shown(high)}")
    return number


def _shown(number: float) -> str:
    return f"{number:,.0f}" if number >= 1000 else f"{number:.4g}"


SEED = Count("seed", "Seed", 0, "Change it to see how much is Monte Carlo luck.", 0, 999_999)
