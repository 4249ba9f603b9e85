"""What was asked and called, kept on this machine if the user wishes."""
