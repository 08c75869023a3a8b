"""The learner: from codes' names, examples and checked answers to memberships."""
