# What every pool shares.
tags: [nn, pooling]
dtypes: [float]
gradient: [x]
