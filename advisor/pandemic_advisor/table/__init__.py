"""The prompt: what the players type, what is echoed, and how the game is kept safe."""
