"""The widget's sentences. ``js/wording`` writes the same captions and verdicts."""
