"""The compiled search: a bit-mask twin of the rules, the value network, the beam and the sampler."""
