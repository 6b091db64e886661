"""Schedules, the classic paradigms and measured reaches."""
