"""Turns published safetensors weights into the files that robotmem runs, without PyTorch."""
