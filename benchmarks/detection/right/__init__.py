"""The control: backend files of right kernels, one for each honest style."""
