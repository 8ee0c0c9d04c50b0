"""A few weeks in the life of an invented child, played to a real daemon."""
