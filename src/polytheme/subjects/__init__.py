"""What is known beforehand of the subjects that coders use: a space to compare them, and names."""
