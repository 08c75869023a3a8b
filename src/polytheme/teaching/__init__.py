"""Record what a user says of themes and texts, and pass it to the learner."""
