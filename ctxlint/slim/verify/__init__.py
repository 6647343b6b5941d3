"""`slim --verify`: accounts for every block that loaded at launch at a git revision, whoever made the rewrite.

`reachability.py` finds the files that can contain the text now, and `blocks.py` splits them into blocks.
`block_diff.py` matches old blocks to new ones with `pairing.py`, `losses.py` determines which edits fail, and
`verification.py` builds the result.
"""
