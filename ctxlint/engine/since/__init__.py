"""`--since`: the tokens that a change adds, and the findings that it makes new or worse. Start at `compare.py`."""
