"""Files in which a dot and its response are on separate rows, as jsPsych writes them."""

import pandas as pd

from contextmem.core.errors import InputError
from contextmem.spatial.data.layouts import SAME_ROW
from contextmem.spatial.model.spaces import Space
from contextmem.tables.design import names_of
from contextmem.tables.roles import Roles
from contextmem.tables.table import Table


def with_responses_joined(
    table: Table, rows: pd.DataFrame, columns: Roles, space: Space
) -> pd.DataFrame:
    """The rows with each response moved up beside its dot. Any other table comes back as it is."""
    dot = list(space.axes)
    answers = [*space.response_axes, *SAME_ROW]
    is_response = rows[answers[0]].notna() & (rows["horizon"] == 0)
    is_dot = rows[dot[0]].notna() & (rows["horizon"] == 0) & ~is_response
    if not is_response.any() or not is_dot.any():
        return rows
    events = rows[is_dot | is_response]
    events = events.assign(subject=names_of(table, events.index, columns.get("subject")))
    dots = events[is_dot[events.index]]
    responses = events[is_response[events.index]]

    owners = _by_trial_number(dots, responses)
    numbers_count_rows = owners is None
    if owners is None:
        latest = dots.index.to_series().reindex(events.index).groupby(events["subject"]).ffill()
        owners = latest[responses.index]
    repeated = responses[dot[0]].notna()
    if repeated.any():  # A response may repeat its dot's position. Otherwise its row is a trial.
        theirs = dots[dot].reindex(owners).to_numpy()
        if (
            not (responses[dot].to_numpy() == theirs)[repeated].all()
            or owners.duplicated().any()
            or len(responses) < 3
        ):
            return rows
    if (unowned := owners.isna() | owners.duplicated()).any():
        raise InputError(
            f"{table.source}, row {unowned.idxmax()} has a response, but no dot of its own before "
            "it. Give each dot and its response the same number, in a trial column"
        )

    joined = rows.drop(responses.index)
    joined.update(responses[answers].set_axis(owners.astype(int)))
    if numbers_count_rows and "trial" in columns:
        counted = joined[joined[dot[0]].notna() | joined[answers[0]].notna()]
        names = names_of(table, counted.index, columns.get("subject"))
        joined["trial"] = (counted["horizon"] == 0).groupby(names).cumsum()
    return joined


def _by_trial_number(dots: pd.DataFrame, responses: pd.DataFrame) -> pd.Series | None:
    """The row of each response's dot, if they share trial numbers."""
    for keys in (["subject", "trial"], ["subject", "episode", "block", "trial"]):
        known = pd.MultiIndex.from_frame(dots[keys])
        if dots["trial"].notna().all() and known.is_unique:
            places = known.get_indexer(pd.MultiIndex.from_frame(responses[keys]))
            if (places >= 0).all():
                return pd.Series(dots.index[places], responses.index)
    return None
