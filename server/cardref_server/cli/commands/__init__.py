"""A module for each command. They wire things together and hold no logic of their own."""
