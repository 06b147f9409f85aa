"""Takes a launched bot through the situations that the protocol can put it in, on a private referee."""
