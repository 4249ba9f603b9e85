"""Those who can be asked a question. No model or program is shown the expected answer."""
