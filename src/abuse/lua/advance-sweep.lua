-- Saves a sweep's progress or ends it, unless it was queued anew in the meantime.
-- KEYS: sweeps
-- ARGV: name, the state read, the new state ('' ends it)
-- Returns 1 if saved, else 0.
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
if ARGV[3] == '' then redis.call('HDEL', KEYS[1], ARGV[1]) else redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
return 1
