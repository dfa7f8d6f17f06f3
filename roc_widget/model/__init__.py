"""What a widget shows, as plain values: its data, its thresholds and its settings."""
