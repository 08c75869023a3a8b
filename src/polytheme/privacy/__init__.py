"""Hide what is private in all that is made to be sent on."""
