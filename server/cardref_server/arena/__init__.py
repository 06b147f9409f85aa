"""Runs the referee in an event loop, with the store and launched bots, and plays schedules on it."""
