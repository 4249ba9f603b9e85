"""From a question in plain words to the call that answers it, with no language model."""
