"""The wire protocols. They do no I/O and read no clock."""
