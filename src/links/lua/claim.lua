-- Stores a record where there is none.
-- KEYS: record
-- ARGV: value, purge time in ms or 0 for none
-- Returns nil if it was stored, else the record that is there.
if ARGV[2] == '0' then return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'GET') end
return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'GET', 'PXAT', ARGV[2])
