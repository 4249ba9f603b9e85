from tests.evaluation.hall import candidate, hall  # noqa: F401
