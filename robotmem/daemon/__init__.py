"""The process that answers the socket."""
