"""Rich renderables and the words for cards, cities and moves."""
