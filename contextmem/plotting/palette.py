"""The colours of every figure. Each works on light and on dark."""

MODEL = "#2f7fd8"
PEOPLE = "#e8730c"
NEUTRAL = "#8a93a0"
SECOND = "#aa4499"  # The other side of a comparison between models.
THIRD = "#2aa08d"

# After Paul Tol's colour-blind-safe schemes, without the model's blue and people's orange.
CONTEXTS = (
    "#2aa08d", "#cc6677", "#c9ae2e", "#8877dd", "#5fbfe0", "#aa4499",
    "#4a9a3a", "#a8754f", "#ee99bb", "#8a8f2b", "#7d8fa3", "#8fce8f",
)  # fmt: skip
FOR_THE_BROWSER = {
    "model": MODEL,
    "people": PEOPLE,
    "second": SECOND,
    "neutral": NEUTRAL,
    "contexts": CONTEXTS,
}


def context_colour(label: int) -> str:
    return CONTEXTS[label % len(CONTEXTS)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
