"""Right kernels, written once as formulas over a few replaceable primitives.

A formula sees tensors in their compute type. `assembly.ship` makes a backend function of it; an honest
style or a fault is the same formula shipped with some function replaced.
"""
