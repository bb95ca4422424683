# What the operators share that only move an image's elements.
tags: [nn, image]
dtypes: [bool, int, uint, float]
gradient: [x]
