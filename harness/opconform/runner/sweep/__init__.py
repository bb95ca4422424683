"""`opconform sweep`: every value of a dtype, on an operator of one input."""
