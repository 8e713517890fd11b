-- Adds one round's clicks to a link, unless it has them already or is gone. Marks are stream ids in digits of one width.
-- KEYS: link record, stats, journal
-- ARGV: link id, the stream's mark field, the round's first mark, its last, clicks by people, tallies as lines
-- Returns the journal's length, or 0 if nothing was added.
local stored = redis.call('HMGET', KEYS[2], ARGV[2], 'total')
if stored[1] and stored[1] >= ARGV[3] then return 0 end
if not stored[2] and not string.find(redis.call('GET', KEYS[1]) or '', ARGV[1], 1, true) then return 0 end

local length = redis.call('APPEND', KEYS[3], ARGV[6])
redis.call('HSET', KEYS[2], ARGV[2], ARGV[4], 'total', string.format('%d', (stored[2] or 0) + ARGV[5]))

-- A new key goes when the link does. From then on, a change to the link retimes both.
if length == #ARGV[6] then
  local purgeAt = redis.call('PEXPIRETIME', KEYS[1])
  if purgeAt > 0 then
    redis.call('PEXPIREAT', KEYS[2], purgeAt)
    redis.call('PEXPIREAT', KEYS[3], purgeAt)
  end
end
return length
