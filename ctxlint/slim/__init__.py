"""`ctxlint slim`: extracts sections from the launch context into files that load on demand.

    source_files  ->  candidates      ->  selection       ->  planner     ->  rewrite/      ->  result
    the editable      each possible       the default         a path and a    the new file      the context that
    files             move, classified    moves and offers    pointer each    contents          loads afterwards

`result.py` is the entry point for `check`, `budget` and `sessions`. Nothing in this package writes a file.
`verify/` checks any rewrite for lost text, and `feedback.py` checks a single edit for regressions.
"""
