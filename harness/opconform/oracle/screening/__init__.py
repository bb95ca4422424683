"""A quick first look at large tensors, which can pass an element but never fail one."""
