"""The formats: each turns a spec into a schedule."""

from cardref_server.tournament.formats.table import OneTable
from cardref_server.tournament.schedule import Schedule
from cardref_server.tournament.spec import Spec


def schedule_for(spec: Spec) -> Schedule:
    return OneTable(list(spec.bots), spec.matches or 1, spec.duplicate)
