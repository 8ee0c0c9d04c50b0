"""The models: fetching and converting them, the embedder, and the worker process that runs the LLM and the judge."""
