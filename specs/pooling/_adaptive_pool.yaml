# Of m windows on an axis of s elements, window i runs from floor(i·s/m) up to ceil((i + 1)·s/m).
extends: _planes.yaml
attributes:
  output_size:
    one_of:
      - {range: [1, "7 if prod(x.shape[:2]) < 40 else 2"], length: x.ndim - 2}
      - range: [1, "12 if x.size < 5000 else 8"]  # in eighths of the input's size
        length: x.ndim - 2
        value: "[max(size * eighths // 8, 1) for size, eighths in zip(x.shape[2:], output_size)]"
      - {range: [1, "32 if x.size < 5 else 1"], length: x.ndim - 2}
