"""The one exception that users are meant to see."""


class AnchormarkError(ValueError):
    """A problem the user can mend. The message names the place, the value and what to do.

    It never names an option, an argument or a page. Where a setting would mend the problem,
    `setting` names it and `value` may propose one, and each shell says where its user gives that.
    """

    def __init__(
        self, message: str, setting: str = "", value: str = "", *, or_setting: str = ""
    ) -> None:
        super().__init__(message)
        self.setting, self.value, self.or_setting = setting, value, or_setting
