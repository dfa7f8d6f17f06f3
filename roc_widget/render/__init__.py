"""The drawers: bqplot figures, matplotlib, text, the saved page and the browser's state."""
