-- Takes tokens from a bucket that refills evenly. The key holds "tokens milliseconds" and goes once it is full.
-- KEYS: bucket
-- ARGV: size, ms to refill from empty, tokens wanted
-- Returns {tokens taken, whole tokens left, ms until full, ms until the next token}.
local size = tonumber(ARGV[1])
local msPerToken = tonumber(ARGV[2]) / size
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local tokens = size
local stored = redis.call('GET', KEYS[1])
if stored then
  local left, at = string.match(stored, '(%S+) (%S+)')
  tokens = math.min(size, left + math.max(0, now - at) / msPerToken)
end

local taken = math.min(tonumber(ARGV[3]), math.floor(tokens))
tokens = tokens - taken
local untilFull = math.ceil((size - tokens) * msPerToken)
if taken > 0 then redis.call('SET', KEYS[1], string.format('%.4f %d', tokens, now), 'PX', untilFull + 1) end
return { taken, math.floor(tokens), untilFull, math.ceil(math.max(0, 1 - tokens) * msPerToken) }
