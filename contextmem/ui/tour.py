"""A tour of steps, each with a few sentences, a live figure and a prediction to make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st

from contextmem.ui import viewport
from contextmem.ui.controls import Choice, Control
from contextmem.ui.viewport import controls_area


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]
    answer: str
    why: str


class Step(NamedTuple):
    name: str
    title: str
    text: str
    show: Callable[[], None]
    question: Question | None = None


@dataclass(frozen=True)
class _StepChoice(Choice):
    """Each step opens on a picture of its claim, whatever was tried in the last."""

    restarted: Sequence[Control[Any]] = ()

    def set(self, value: str) -> None:
        super().set(value)
        for control in self.restarted:
            control.reset()


def show_tour(steps: Mapping[str, Step], controls: Sequence[Control[Any]]) -> None:
    order = list(steps)
    names = {key: step.name for key, step in steps.items()}
    choice = _StepChoice("step", "Step", order[0], None, names, restarted=controls)
    place = order.index(choice.value)
    step = steps[choice.value]
    # On a phone the sliders, the question and Next lie along the bottom.
    is_phone = viewport.kind() == "phone"
    top_row = st.container(horizontal=True, gap="xsmall")
    with top_row:
        (choice.show if is_phone else choice.show_as_buttons)(label_visibility="collapsed")
    row = (
        controls_area(bool(step.question)).container(horizontal=True, gap="xsmall", key="tour")
        if is_phone
        else top_row
    )
    with row:
        if is_phone and step.question:
            with st.popover("Predict"):
                _ask(step.question)
        if not is_phone:
            st.space("stretch")
        for label, target in (("Reset", place), ("Back", place - 1), ("Next", place + 1)):
            st.button(
                label,
                on_click=choice.set,
                args=(order[target % len(order)],),
                disabled=not 0 <= target < len(order),
                type="primary" if label == "Next" else "secondary",
            )
    st.header(f"{place + 1}. {step.title}", anchor=False)
    # On a phone the picture comes first, or the controls would cover it.
    words, picture = (st.container(), st.container())[:: -1 if is_phone else 1]
    if step.text:
        words.write(step.text)
    with picture:
        step.show()
    if step.question and not is_phone:
        with controls_area():
            _ask(step.question)


def _ask(question: Question) -> None:
    label = f"**Predict, then try it.** {question.text}"
    if guess := st.radio(label, question.options, None):
        wrong = f":red[**Not quite:**] {question.answer[0].lower()}{question.answer[1:]}."
        st.write(f"{':green[**Right.**]' if guess == question.answer else wrong} {question.why}")
