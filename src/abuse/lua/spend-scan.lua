-- Takes one request from the scanner's quota, which all instances share: a sliding minute, and the UTC day.
-- KEYS: times of the last minute's requests, the day's count
-- ARGV: most in a minute, most in a day, a unique name for this request
-- Returns 1 if taken, else 0.
local time = redis.call('TIME')
local seconds = tonumber(time[1])
-- A request reaches the API a little after it is counted here.
local WINDOW = 62
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', seconds - WINDOW)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
if (tonumber(redis.call('GET', KEYS[2])) or 0) >= tonumber(ARGV[2]) then return 0 end

redis.call('ZADD', KEYS[1], seconds, ARGV[3])
redis.call('EXPIRE', KEYS[1], WINDOW)
redis.call('INCR', KEYS[2])
redis.call('EXPIREAT', KEYS[2], seconds - seconds % 86400 + 86400)
return 1
