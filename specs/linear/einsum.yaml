op: einsum
summary: Sums of products, over the axes that an equation in Einstein's notation names.
tags: [onnx, linear]
dtypes: [int, uint, float, complex]
sizes:
  b: [0, 4]
  outer: [1, 3]
inputs:
  operands:
    count: equation.count(",") + 1
    # The axes under `...` broadcast: the second operand has 1 for the last of them.
    shape: |
      term = equation.partition("->")[0].split(",")[operands_index]
      axes = {"b": [b], "i": [i], "j": [j], "k": [k], "K": [k], "*": [outer, 1 if operands_index == 1 else b]}
      return [size for label in term.replace("...", "*").replace(" ", "") for size in axes[label]]
attributes:
  equation:
    choices: |
      """
      ij->ij; ij->ji; ji; ij->i; ij->; bij->jb; ii->i; ii; bii->b; iji->ij; ...ii->...i; ...ij->...ji; i...->...
      i,i; i,j; i,i->i; ij,ij->ij; ij,ij->; ij,j->i; ij,jk->ik; ij,jk; kj,ji; ij,kj->ki; ij,jK; i j, j k -> i k
      ,ij->ij; ij,jk->; ij,k->i; ii,ij->j; bij,bjk->bik; bij,bkj->ibk; bij,bij->b; bij,jk->bik; ijk,kj->i
      ...ij,...jk->...ik; ...ij,...jk; ...i,...i->...; i...j,j...k->k...i; ...ij,j->...i
      ij,jk,kb->ib; i,ij,j; bi,ijk,bj->bk; i,i,i->i; ij,jk,kb,bi->
      """.strip().replace("\n", "; ").split("; ")
reference: np.einsum(equation, *operands)
gradient: [operands]
examples:
  - inputs: {operands: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attributes: {equation: "ij,kj->ki"}
    outputs: [[[17, 39], [23, 53]]]
  - inputs: {operands: [[[1, 2, 3], [4, 5, 6]]]}
    attributes: {equation: ji}
    outputs: [[[1, 4], [2, 5], [3, 6]]]
  - inputs: {operands: [[[1, 2], [3, 4]]]}
    attributes: {equation: ii}
    outputs: [5]
invalid:
  - shapes: {operands: [[2, 3], [4, 2]]}
    attributes: {equation: "ij,jk->ik"}
    reason: j has two sizes
  - shapes: {operands: [[2, 3, 4]]}
    attributes: {equation: ij}
    reason: the term has fewer labels than the operand has axes
  - shapes: {operands: [[2, 3]]}
    attributes: {equation: "ij->k"}
    reason: no operand has the output's label
