-- Spends from, refunds to or reads a window that opens at its first use and resets by TTL.
-- KEYS: counter
-- ARGV: limit, period in ms, amount (negative refunds, 0 reads)
-- Returns {amount granted, what remains, ms until the reset}. Less than asked is granted where less remains.
local limit, amount = tonumber(ARGV[1]), tonumber(ARGV[3])
local used = tonumber(redis.call('GET', KEYS[1])) or 0
local granted = math.max(-used, math.min(amount, math.max(0, limit - used)))

if used + granted == 0 then
  if used > 0 then redis.call('DEL', KEYS[1]) end
  return { granted, limit, tonumber(ARGV[2]) }
end
if used == 0 then
  redis.call('SET', KEYS[1], granted, 'PX', ARGV[2])
elseif granted ~= 0 then
  redis.call('INCRBY', KEYS[1], granted)
end
return { granted, math.max(0, limit - used - granted), redis.call('PTTL', KEYS[1]) }
