"""A benchmark of speed: the product beside its peers, in the same run."""
