"""Let a user's language model write the codeframe and code a sample. See `consulting` first."""
