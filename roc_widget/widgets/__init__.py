"""The widget classes. Their traits are the only mutable state."""
