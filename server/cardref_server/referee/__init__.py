"""Tables, seats, clocks and faults. No I/O: the time and the bots' messages come in as arguments."""
