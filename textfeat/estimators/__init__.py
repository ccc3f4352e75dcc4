"""The scikit-learn face of textfeat."""
