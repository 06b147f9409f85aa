"""New projects for bots: a sample bot together with its language's client."""
