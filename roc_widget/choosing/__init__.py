"""Costs, operating points, searching, and applying a threshold."""
