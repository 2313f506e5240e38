"""Matplotlib drawing for the lessons and the labs."""
