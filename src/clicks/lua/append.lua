-- Appends a batch of clicks, once however often it is sent, unless the backlog is full.
-- KEYS: stream, its state, the writer's last batch number
-- ARGV: batch number, text, clicks in it, clicks that the writer had to drop, most bytes that the stream may hold
-- Returns 1.
local WEEK = 604800
if tonumber(ARGV[1]) <= (tonumber(redis.call('GET', KEYS[3])) or 0) then return 1 end

local lost = tonumber(ARGV[4])
if (tonumber(redis.call('HGET', KEYS[2], 'bytes')) or 0) + #ARGV[2] > tonumber(ARGV[5]) then
  lost = lost + ARGV[3]
else
  redis.call('XADD', KEYS[1], '*', 'clicks', ARGV[2])
  redis.call('HINCRBY', KEYS[2], 'bytes', #ARGV[2])
end
if lost > 0 then redis.call('HINCRBY', KEYS[2], 'lost', lost) end
redis.call('SET', KEYS[3], ARGV[1], 'EX', WEEK)
return 1
