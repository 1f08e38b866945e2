"""The one exception whose message is written for the person running the program."""


class CantostenoError(Exception):
    """Something that the user can put right. The message names the cause."""
