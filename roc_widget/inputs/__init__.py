"""From columns, labels, numbers and estimators to checked cases."""
