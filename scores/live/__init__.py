"""Everything that boards keep in Redis. `lua/partition.lua` lists the keys."""
