"""The table, and counting it in memory or in a frame's engine."""
