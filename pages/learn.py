"""Learn: a short tour of the model, one idea to a step."""

import streamlit as st

from contextmem.spatial.ui.tour import STEP, STEPS
from contextmem.ui.charts import choose_format
from contextmem.ui.viewport import controls_area

order = list(STEPS)
with st.container(horizontal=True, gap="xsmall"):
    place = order.index(STEP.show_as_buttons(label_visibility="collapsed"))
    st.space("stretch")
    for label, target in (("Back", place - 1), ("Next", place + 1)):
        st.button(
            label,
            on_click=STEP.set,
            args=(order[target % len(order)],),
            disabled=not 0 <= target < len(order),
            type="primary" if label == "Next" else "secondary",
        )

step = STEPS[order[place]]
if step.title:
    st.header(f"{place + 1}. {step.title}", anchor=False)
    st.write(step.text)
step.show()
if step.title:  # The sandbox is a player, which has its own buttons for saving.
    with controls_area():
        choose_format()

if question := step.question:
    guess = st.radio(
        f"**Predict, then try it.** {question.text}", question.options, None, horizontal=True
    )
    if guess:
        verdict = (
            ":green[**Right.**]"
            if guess == question.answer
            else f":red[**Not quite:**] {question.answer.lower()}."
        )
        st.write(f"{verdict} {question.why}")
