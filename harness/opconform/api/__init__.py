"""The Python door: what `import opconform` offers."""
