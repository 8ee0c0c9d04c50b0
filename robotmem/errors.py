class RobotmemError(Exception):
    """A failure whose message tells a user the cause. Commands print it without a traceback."""
