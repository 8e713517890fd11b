-- Takes a lease that is free, or renews the caller's own.
-- KEYS: lease
-- ARGV: holder, milliseconds
-- Returns 1 if the caller holds it, else 0.
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
