"""Ways to plug the daemon into a speech stack."""
