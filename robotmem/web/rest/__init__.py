"""The REST API, with the routes and names that Estuary documents."""
