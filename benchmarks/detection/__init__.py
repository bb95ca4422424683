"""A benchmark of fault detection: faulty kernels, right ones as the control, and a baseline method."""
