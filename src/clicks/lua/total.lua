-- Reads a link's count of clicks by people. As a script, so that many links take one command.
-- KEYS: stats
-- Returns the count, or nil if the link was never visited.
return redis.call('HGET', KEYS[1], 'total')
