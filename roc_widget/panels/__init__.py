"""Plain descriptions of charts, which every drawer understands."""
