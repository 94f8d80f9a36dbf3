"""The cycle bound, and the tree of cases that closes its gap."""
