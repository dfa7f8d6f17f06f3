"""The public faces of the table: one curve, several, or one per class."""
