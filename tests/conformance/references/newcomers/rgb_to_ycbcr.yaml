op: rgb_to_ycbcr
summary: Undoes the sRGB curve, then converts to luma and chroma.
dtypes: [float]
inputs:
  rgb: {shape: [h, w, 3], range: [0, 1]}
reference: by_file.py:rgb_to_ycbcr
gradient: [rgb]
