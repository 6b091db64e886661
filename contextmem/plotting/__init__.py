"""The colours and the Plotly parts that every figure shares."""
