"""From ranked plans to a short list of different ideas, with what each leads to and how they differ."""
