"""Schedules, standings and sequential tests. No I/O."""
