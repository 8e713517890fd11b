-- Adds one round's clicks to a link, unless it has them already or is gone.
-- KEYS: link record, stats, journal
-- ARGV: link id, the stream's mark field, the round's first id, its last id, clicks by people, tallies as lines
-- Returns the journal's length, or 0 if nothing was added.
local mark = redis.call('HGET', KEYS[2], ARGV[2])
if mark then
  local markTime, markSerial = string.match(mark, '(%d+)-(%d+)')
  local time, serial = string.match(ARGV[3], '(%d+)-(%d+)')
  if markTime + 0 > time + 0 or (markTime == time and markSerial + 0 >= serial + 0) then return 0 end
elseif not string.find(redis.call('GET', KEYS[1]) or '', ARGV[1], 1, true) then
  return 0
end

local length = redis.call('APPEND', KEYS[3], ARGV[6])
redis.call('HSET', KEYS[2], ARGV[2], ARGV[4])
if ARGV[5] ~= '0' then redis.call('HINCRBY', KEYS[2], 'total', ARGV[5]) end

-- A new key goes when the link does. From then on, a change to the link retimes both.
if length == #ARGV[6] then
  local purgeAt = redis.call('PEXPIRETIME', KEYS[1])
  if purgeAt > 0 then
    redis.call('PEXPIREAT', KEYS[2], purgeAt)
    redis.call('PEXPIREAT', KEYS[3], purgeAt)
  end
end
return length
