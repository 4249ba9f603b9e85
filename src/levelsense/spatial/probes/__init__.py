"""Kernels that measure one object, or one pair, from start to end. Import them lazily."""
