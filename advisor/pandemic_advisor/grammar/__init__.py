"""How a typed line is read, completed and second-guessed."""
