"""The folders of the releases' fixtures, oldest first."""

from pathlib import Path

HERE = Path(__file__).parent
RELEASES = "9459580", "0.2.0"
FIRST, *LATER = RELEASES
