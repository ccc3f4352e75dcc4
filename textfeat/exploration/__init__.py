"""What a corpus shows before any model: its words, its style, and which texts are alike."""

MAPS = ("pca", "tsne")
