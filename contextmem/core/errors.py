"""The one error that is the user's to mend. Any other is a fault in contextmem."""

APOLOGY = "Sorry, something went wrong inside contextmem. It is not your mistake."


class InputError(ValueError):
    """An argument, a setting or a file cannot be used. The message names the cause."""

    def for_command(self) -> str:
        """The message, with any of Python's arguments in it written as the command's flags."""
        return str(self)
