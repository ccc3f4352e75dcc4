"""`--reduce`: a few dense features in place of many sparse ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.errors import InputError
from textfeat.features.fitting import Fitting, reproducibly
from textfeat.features.selection import Selection

_USUAL_COUNTS = {"pca": 100, "svd": 100, "lda": 20, "autoencoder": 64}
_WORDS_IN_A_NAME = 3
# A network's targets are dense, so it rebuilds only so many features, of so many rows at a time.
_NETWORK_FEATURES, _NETWORK_ROWS = 4096, 2048
_NETWORK_BATCH, _NETWORK_STEPS = 64, 400


@dataclass(frozen=True, eq=False)
class Reduction:
    """`x · weights + offsets`, through tanh for an autoencoder. LDA's weights are its topics."""

    method: str
    weights: Floats  # a row for each feature
    offsets: Floats
    explained: Floats  # each component's share of the variance, for PCA and SVD

    @classmethod
    def fit(
        cls, matrix: csr_matrix, method: str, count: int | None, fitting: Fitting
    ) -> "Reduction":
        from sklearn.decomposition import PCA, TruncatedSVD

        most = min(matrix.shape) - 1
        count = count or max(min(_USUAL_COUNTS[method], most), 1)
        if count > most:
            raise InputError(
                f"--reduce {method}:{count} needs more than {count:,} texts and features, and is "
                f"fitted on {matrix.shape[0]:,} texts with {matrix.shape[1]:,} features. "
                + (f"Ask for {most:,} at most." if most else "Leave it out.")
            )
        if not (matrix.max(axis=0) - matrix.min(axis=0)).count_nonzero():
            raise InputError(f"--reduce {method}: all texts have the same features. Leave it out.")
        seed, offsets, explained = fitting.random_state, np.zeros(count), np.empty(0)
        with reproducibly():
            if method == "autoencoder":
                weights, offsets = _encoder(matrix, count, seed)
            elif method == "lda":
                weights = _topic_model(count, seed).fit(abs(matrix)).components_.T
            else:
                # With ARPACK, PCA subtracts the means without filling the matrix.
                fitted = (
                    PCA(count, svd_solver="arpack", random_state=seed)
                    if method == "pca"
                    else TruncatedSVD(count, random_state=seed)
                ).fit(matrix)
                weights, explained = fitted.components_.T, fitted.explained_variance_ratio_
                offsets = -fitted.mean_ @ weights if method == "pca" else offsets
        return cls(method, np.ascontiguousarray(weights), offsets, explained)

    @property
    def width(self) -> int:
        return len(self.offsets)

    def names(self, names: Array) -> Array:
        """Each component with the features that weigh most in it."""
        # Every topic is full of `the`, so a topic is named by what it has more of than the others.
        weights = self.weights - self.weights.mean(axis=1, keepdims=True) * (self.method == "lda")
        tops = (names[np.argsort(-own, kind="stable")[:_WORDS_IN_A_NAME]] for own in weights.T)
        listed = [f"{self.method}:{at} ({', '.join(top)})" for at, top in enumerate(tops, 1)]
        return np.array(listed, object)

    def apply(self, matrix: csr_matrix) -> csr_matrix:
        if self.method == "lda" and matrix.shape[0]:
            return csr_matrix(self._topics().transform(abs(matrix)))
        values = matrix @ self.weights + self.offsets
        return csr_matrix(np.tanh(values) if self.method == "autoencoder" else values)

    def _topics(self) -> Any:
        from scipy.special import psi

        model, topics = _topic_model(self.width, 0), np.ascontiguousarray(self.weights.T)
        model.components_, model.n_features_in_ = topics, topics.shape[1]
        model.exp_dirichlet_component_ = np.exp(psi(topics) - psi(topics.sum(axis=1))[:, None])
        model.doc_topic_prior_ = 1 / self.width
        return model


def tsne(points: Floats, seed: int) -> Floats:
    """Places on a map for three or more points, not all alike."""
    from sklearn.manifold import TSNE

    perplexity = float(np.clip((len(points) - 1) / 3, 1, 30))
    model = TSNE(perplexity=perplexity, max_iter=500, random_state=Fitting(seed=seed).random_state)
    with reproducibly():  # The added column gives points on a line their second axis.
        return np.asarray(model.fit_transform(np.pad(points, ((0, 0), (0, 1)))), float)


def _topic_model(count: int, seed: int) -> Any:
    from sklearn.decomposition import LatentDirichletAllocation

    return LatentDirichletAllocation(count, random_state=seed)


def _encoder(matrix: csr_matrix, count: int, seed: int) -> tuple[Floats, Floats]:
    """The first layer of a network that learns to rebuild its input through `count` units."""
    from sklearn.neural_network import MLPRegressor

    selection = Selection.fit(matrix, "variance", _NETWORK_FEATURES, Fitting())
    inputs = selection.apply(matrix)
    # The usual starting weights and step size suit values of about 1.
    scale = 1 / np.sqrt(np.mean(inputs.data**2))
    inputs = (inputs * scale).astype(np.float32)
    rows, generator = inputs.shape[0], np.random.RandomState(seed)
    network = MLPRegressor(hidden_layer_sizes=[count], activation="tanh", random_state=generator)
    network.set_params(learning_rate_init=0.003)
    for _ in range(max(_NETWORK_STEPS // -(-rows // _NETWORK_BATCH), 3)):
        for part in np.array_split(generator.permutation(rows), -(-rows // _NETWORK_ROWS)):
            network.set_params(batch_size=min(_NETWORK_BATCH, len(part)))
            network.partial_fit(inputs[part], inputs[part].toarray().squeeze())
    weights = np.zeros((matrix.shape[1], count))
    weights[selection.kept] = network.coefs_[0] * scale
    return weights, network.intercepts_[0].astype(float)
