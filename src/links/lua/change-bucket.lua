-- Adds an entry to a bucket of the URL index, or removes it.
-- KEYS: bucket
-- ARGV: 'add' or 'remove', the entry
-- Returns the number changed.
if ARGV[1] == 'add' then return redis.call('ZADD', KEYS[1], '0', ARGV[2]) end
return redis.call('ZREM', KEYS[1], ARGV[2])
