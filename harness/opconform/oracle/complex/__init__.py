"""Complex numbers: pairs of real tracked arrays, and the rules that treat a pair as one number."""
