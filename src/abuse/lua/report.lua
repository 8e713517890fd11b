-- Adds a network's report to a link. A member is "network reason".
-- KEYS: the link's reports, its record
-- ARGV: network, reason, every reason between spaces
-- Returns the number of networks that have reported, or 0 if this one had already.
local MAX_REPORTS = 1000
for reason in string.gmatch(ARGV[3], '%S+') do
  if redis.call('SISMEMBER', KEYS[1], ARGV[1] .. ' ' .. reason) == 1 then return 0 end
end

local count = redis.call('SCARD', KEYS[1])
if count >= MAX_REPORTS then return count end
redis.call('SADD', KEYS[1], ARGV[1] .. ' ' .. ARGV[2])
local purgeAt = redis.call('PEXPIRETIME', KEYS[2])
if purgeAt > 0 then redis.call('PEXPIREAT', KEYS[1], purgeAt) end
return count + 1
