-- Stores records that have no purge time, all or none. Not for Cluster, as the keys have no hash tag in common.
-- KEYS: records, with no repeats
-- ARGV: their values
-- Returns 1 if they were stored, or 0 if any place is taken.
local flat = {}
for i = 1, #KEYS do flat[2 * i - 1], flat[2 * i] = KEYS[i], ARGV[i] end
return redis.call('MSETNX', unpack(flat))
