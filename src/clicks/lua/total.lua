-- Reads a link's count of clicks by people.
-- KEYS: stats
-- Returns the count, or nil if the link was never visited.
return redis.call('HGET', KEYS[1], 'total') or (redis.call('EXISTS', KEYS[1]) == 1 and 0)
