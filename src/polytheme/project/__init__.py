"""A results folder as a project: every decision in one history, from which all else follows.

Read `decisions`, `replay` and `ledger` first. `taking` turns edited files into decisions,
`starting` says what a run begins from, and `delivering` writes the files.
"""
