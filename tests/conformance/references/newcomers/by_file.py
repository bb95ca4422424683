"""References in a file that knows nothing of opconform."""

import numpy
import numpy as np
import scipy.special
from numpy import zeros

TO_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]])


def alibi_attention(q, k, v, slopes):
    q, k, v = (np.asarray(t, dtype=np.float64) for t in (q, k, v))
    heads, n, d = q.shape
    distance = np.subtract.outer(np.arange(n), np.arange(n))
    out = np.zeros((heads, n, d))
    for h in range(heads):
        scores = q[h].dot(k[h].T) * d**-0.5 - slopes[h] * distance
        scores += np.triu(np.full((n, n), -np.inf), 1)
        out[h] = scipy.special.softmax(scores, axis=1) @ v[h]
    return out


def dice_loss(probs, labels):
    assert isinstance(probs, np.ndarray)
    one_hot = numpy.eye(probs.shape[1])[labels]
    scores = zeros(probs.shape[1])
    for c in range(len(scores)):
        scores[c] = _dice(probs[:, c], one_hot[:, c])
    return 1 - scores


def _dice(p, t):
    return (2 * np.vdot(p, t) + 1) / (p.sum() + t.sum() + 1)


def rgb_to_ycbcr(rgb):
    linear = np.array(rgb, copy=True)
    dark = linear <= 0.04045
    linear[dark] /= 12.92
    linear[~dark] = ((linear[~dark] + 0.055) / 1.055) ** 2.4
    out = np.asarray(linear) @ TO_YCBCR.T
    chroma = out[..., 1:]
    chroma += 0.5
    return out
