"""`robotmem sync`: carries changes between the daemon's socket and the hub, and keeps no state of its own."""
