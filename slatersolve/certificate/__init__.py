"""The proof format and its checker, which share no code with the solver."""
