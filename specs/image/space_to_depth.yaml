op: space_to_depth
extends: _blocks.yaml
summary: Gathers square blocks of pixels into channels.
inputs:
  x: {shape: [n, c, rows * blocksize, columns * blocksize]}
reference: |
  (batch, channels, height, width), b = x.shape, blocksize
  blocks = x.reshape(batch, channels, height // b, b, width // b, b)
  order = (0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4)
  return blocks.transpose(order).reshape(batch, channels * b * b, height // b, width // b)
examples:
  - inputs: {x: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]}
    attributes: {blocksize: 2}
    outputs: [[[[[1]], [[5]], [[2]], [[6]], [[3]], [[7]], [[4]], [[8]]]]]
  - inputs: {x: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]}
    attributes: {blocksize: 2, mode: CRD}
    outputs: [[[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]]]
invalid:
  - shapes: {x: [1, 1, 3, 4]}
    attributes: {blocksize: 2, mode: CRD}
    reason: the blocks do not divide the rows
