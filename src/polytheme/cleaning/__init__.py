"""Set aside what is no part of an answer: markup, the frame of a letter, and stock phrases."""
