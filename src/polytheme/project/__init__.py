"""A results folder as a project: every decision in one history, from which all else follows.

Read `decisions`, `replay` and `ledger` first. `taking` turns edited files into decisions,
`running` and `starting` say what a run does, and `delivering` writes the files. `opened` and
`question` are the public classes.
"""
