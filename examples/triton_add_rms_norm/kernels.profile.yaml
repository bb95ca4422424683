required: [add_rms_norm]
workers: 1  # one GPU
limits:
  add_rms_norm:
    layouts: [contiguous]
    require: [x.ndim == 2, x.size > 0, d % 16 == 0, d <= 8192]
