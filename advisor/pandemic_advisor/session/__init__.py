"""One open game: a line goes in and replies come out. Undo, saving and the search in the background."""
