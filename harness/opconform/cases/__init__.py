"""Shapes, values and layouts, drawn from a source of choices."""
