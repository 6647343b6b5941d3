"""The rule `stale-reference`, which reports links, paths and scripts that do not exist. `stale.py` is the entry point.

`texts.py` selects the files, and `mentions.py` and `trees.py` extract their references. `lookup.py` and `scripts.py`
resolve them, `excuses.py` and `doubt.py` filter false positives, and `messages.py` formats the findings.
"""
