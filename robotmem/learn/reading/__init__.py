"""What an utterance claims. Nothing here touches a store, a clock or a model."""
