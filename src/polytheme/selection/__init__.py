"""Choose the sentences that say most of what a set of sentences says."""
