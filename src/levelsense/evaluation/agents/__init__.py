"""Those who can be asked a question. None is ever shown the expected answer."""
