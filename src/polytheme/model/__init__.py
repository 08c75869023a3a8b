"""What a fit leaves behind: how texts are scored, the themes, and their file."""
