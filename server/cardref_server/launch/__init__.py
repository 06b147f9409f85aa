"""Starts bot processes, keeps their output, and makes sure that they end."""
