"""The course's tables, installed as ``helpers.data``. README.md gives their credits."""
