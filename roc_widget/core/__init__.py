"""The numbers: input checks, the table, metrics, choosing and statistics."""
