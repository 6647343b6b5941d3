"""Computes the file contents that result from a plan. `changes.py` is the entry point.

`in_place.py` makes the edits that move no text. `layout.py` assigns lines to files, `index.py` adds the index, and
`relink.py` rewrites links so that they keep their targets. `content.py` encodes the lines as bytes.
"""
