"""One thin file a command; the only code that prints or exits."""
