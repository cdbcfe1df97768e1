"""Teaches the value network by self-play, from nothing."""
