"""The sentence that tells a newcomer what the player is showing."""

from contextmem.spatial.data.demonstrations import DEMONSTRATIONS, SENTENCES
from contextmem.spatial.data.subject import Subject


def introduction(subject: Subject) -> str:
    if subject.title:
        return DEMONSTRATIONS[subject.name].sentence
    if subject.origin == "simulated" and subject.name in SENTENCES:
        return SENTENCES[subject.name]
    person = "A simulated person" if subject.origin == "simulated" else "A person"
    task = " and reported each"
    if "responses" in subject.missing:
        task = "" if "predictions" in subject.missing else " and predicted the next"
    seen = f"{person} saw these {subject.space.things} one at a time{task}."
    return f"{seen} The model groups them into contexts."
