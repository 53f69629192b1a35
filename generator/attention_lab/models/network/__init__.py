"""What every family is built from: its config, its parameters, layers and the forward pass."""
