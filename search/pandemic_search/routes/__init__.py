"""Routes: who hands which card to whom, where and when, so that the cures are found."""
