"""The numerical work behind the methods: Gram matrices, kernels, SVMs and out-of-core data."""
