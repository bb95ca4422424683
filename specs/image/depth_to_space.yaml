op: depth_to_space
extends: _blocks.yaml
summary: Spreads channels out into square blocks of pixels.
inputs:
  x: {shape: [n, c * blocksize**2, rows, columns]}
reference: |
  (batch, depth, height, width), b = x.shape, blocksize
  channels = depth // b**2
  if mode == "DCR":
      blocks = x.reshape(batch, b, b, channels, height, width).transpose(0, 3, 4, 1, 5, 2)
  else:
      blocks = x.reshape(batch, channels, b, b, height, width).transpose(0, 1, 4, 2, 5, 3)
  return blocks.reshape(batch, channels, height * b, width * b)
examples:
  - inputs: {x: [[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]]}
    attributes: {blocksize: 2}
    outputs: [[[[[1, 3], [5, 7]], [[2, 4], [6, 8]]]]]
  - inputs: {x: [[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]]}
    attributes: {blocksize: 2, mode: CRD}
    outputs: [[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]]
invalid:
  - shapes: {x: [1, 6, 2, 2]}
    attributes: {blocksize: 2, mode: CRD}
    reason: the channels do not fill whole blocks
