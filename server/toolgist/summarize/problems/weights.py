"""Every number by which one piece of a run's output is preferred to another.

A problem's score is the product of its factors, which `toolgist format --explain` prints by name.
"""

__all__ = ["W", "Weight"]


class Weight(float):
    name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name.lower().replace("_", " ")

    def at(self, value: float) -> "Weight":
        """Another value under this name, for a factor that varies."""
        weight = Weight(value)
        weight.name = self.name
        return weight

    def times(self, count: float) -> "Weight":
        return self.at(self**count)


class W:
    # A problem starts with one of these: a family's word for it, or the kind of its first line.
    GRAVE_DIAGNOSTIC = Weight(1.25)
    FAMILY_CAUSE = Weight(1.2)
    DIAGNOSTIC = Weight(1.1)
    ERROR = Weight(1.0)
    STYLE_ERROR = Weight(0.9)
    TITLE = Weight(0.9)
    LOGGED_EXCEPTION = Weight(0.85)
    REMARK = Weight(0.7)
    LOGGED = Weight(0.6)
    TROUBLE = Weight(0.55)
    VALUE = Weight(0.5)
    NOTABLE_WARNING = Weight(0.5)
    ECHO = Weight(0.45)
    WARNING = Weight(0.38)

    # What it holds.
    HAS_PLACE = Weight(1.1)
    HAS_VALUES = Weight(1.15)
    PLACED_TROUBLE = Weight(1.5)
    ROUTINE_TROUBLE = Weight(0.5)
    ONE_OF_MANY_LINES = Weight(0.5)
    STANDS_OUT = Weight(1.3)
    MARKED_BY_CI = Weight(1.1)

    # Where it stands. The first two are reached only very far from the end.
    FAR_FROM_END = Weight(0.85)
    FAR_FROM_STEP_END = Weight(0.65)
    BESIDE_KNOWN_CAUSE = Weight(0.8)
    PRINTED_BY_TESTS = Weight(0.4)
    AMONG_FINDINGS = Weight(0.4)
    IN_PRINTED_LOG = Weight(0.6)
    IN_OTHER_STEP = Weight(0.3)
    ALSO_WHEN_PASSING = Weight(0.3)
    LESSER = Weight(0.4)
    NEW_SINCE_LAST_RUN = Weight(1.5)

    # Once for each similar cause that precedes it.
    SIMILAR_CAUSE = Weight(0.85)
    ONE_OF_MANY_SIMILAR = Weight(0.7)

    # Thresholds: to explain a failure, to be a finding, and (of the best score) to be shown.
    STRONG = 0.7
    SURE = 0.6
    SHOWN = 0.45
    SHOWN_IN_CI = 0.15
    # Of the best score: to give the headline if it comes first, and to be told to a person.
    AS_LIKELY = 0.88
    WORTH_TELLING = 0.6

    # The scores from which an odd line and the count of a usual one are shown, and their factor
    # where a cause is known.
    ODD_LINE = 0.35
    USUAL_LINE = 0.2
    BESIDE_A_CAUSE = 0.3

    # Rows of a problem, as shares of its score.
    NAME = 0.82
    LABEL = 0.82
    SUPPORT = 0.8
    COUNT = 0.8
    OTHER_VALUES = 0.55
    DETAIL = 0.4
    OTHER_TEST = 0.4
    PRINTED = 0.3
    FURTHER_NAMES = 0.3
    SOURCE = 0.15
    OTHER_ERROR = 0.1
    NEXT_LINE = 0.95

    # Rows that belong to no problem.
    INTENDED = 1.5
    LAST_LINE = 1.3
    TALLY = 1.15
    TOTALS = 1.0
    NEXT_TOTAL = 0.88
    STOPPED = 0.9
    UNEXPLAINED_END = 0.8
    LAST_LINE_OF_STEP = 0.7
    ALSO_INTENDED = 0.6
    END = 0.5
    REQUESTED = 0.5
    SPARE = 0.2
    SCRIPT = 0.15
    EARLIER_LINE = 0.93
    SPARE_LINE = 0.99
    LIKE_LINE = 0.9
