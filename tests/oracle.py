"""The lab's maths written a second way, from the docs, with none of the package's code."""

import math

import numpy as np
from scipy.special import softmax


def weights(scores, temperature=1.0, causal=False, hide_self=False):
    result = np.zeros(np.shape(scores))
    for i, row in enumerate(np.asarray(scores, float)):
        keys = [j for j in range(len(row)) if not ((causal and j > i) or (hide_self and j == i))]
        if keys:
            result[i, keys] = softmax(row[keys] / temperature)
    return result


def weights_for(q, k, state, causal=False):
    scores = np.einsum("nd,md->nm", q, k) / (math.sqrt(q.shape[1]) if state["scale"] else 1)
    mask = state["mask"]
    causal = mask == "causal" or (causal and mask == "self")
    return weights(scores, state["temperature"], causal, mask == "self")


def encoding(positions, d=512):
    def entry(p, i):
        return (math.cos if i % 2 else math.sin)(p / 10000 ** (2 * (i // 2) / d))

    return np.array([[entry(p, i) for i in range(d)] for p in positions])


def seeded(seed, rows=512, columns=64):
    x = np.arange(rows * columns, dtype=np.uint64) + seed * 2**20
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor) % np.uint64(2**32)
    return (x.reshape(rows, columns) / 2**31 - 1) * math.sqrt(3 / rows)


def synthetic_head(embeddings, state):
    """X, Q, K and V of the embeddings lab."""
    n, head = len(embeddings), state["head"]
    x = math.sqrt(512) * np.asarray(embeddings, float) + state["positions"] * encoding(range(n))
    if state["projection"] == "similarity":
        q = k = x[:, 64 * head : 64 * head + 64]
    elif state["projection"] == "position":
        offset = (head // 2 + 1) * (1 if head % 2 else -1)
        q, k = 4 * encoding(range(offset, n + offset))[:, :64], encoding(range(n))[:, :64]
    else:
        q, k = x @ seeded(10 + head), x @ seeded(20 + head)
    return x, q, k, x @ seeded(30 + head)


def merged(matrix, words):
    """Sum over each word's keys, mean over its queries."""
    member = np.equal.outer(words, sorted(set(words))).astype(float)
    return (member / member.sum(axis=0)).T @ matrix @ member


def value_weighted(matrix, norms):
    products = matrix @ np.diag(norms)
    totals = products.sum(axis=1, keepdims=True)
    return products / np.where(totals > 0, totals, 1)


def rollout(layers):
    """Of weights shaped [layers, heads, n, n]."""
    result = np.eye(np.shape(layers)[-1])
    for heads in layers:
        result = (np.mean(heads, axis=0) + np.eye(len(result))) / 2 @ result
    return result
