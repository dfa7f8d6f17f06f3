"""What the table says: metrics, areas, intervals, bands and calibration."""
