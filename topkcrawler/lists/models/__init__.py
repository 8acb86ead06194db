"""The kinds of model that the ranker is made of, run with NumPy alone."""
