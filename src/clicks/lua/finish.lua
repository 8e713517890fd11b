-- Ends a round that has been counted: acknowledges and trims its entries, and files what could not be counted.
-- KEYS: stream, its state, its lease, its dead letters
-- ARGV: the round's token, its last id, its bytes, dead letters as a JSON array of [clicks, error, text]
-- Returns 1. A repeat changes nothing.
local stream, state, last = KEYS[1], KEYS[2], ARGV[2]
local MAX_DEAD_LETTERS = 100

repeat
  local ids = {}
  for i, pending in ipairs(redis.call('XPENDING', stream, 'stats', '-', last, 500)) do ids[i] = pending[1] end
  if #ids > 0 then redis.call('XACK', stream, 'stats', unpack(ids)) end
until #ids < 500

if redis.call('XTRIM', stream, 'MINID', last) + redis.call('XDEL', stream, last) > 0 then
  redis.call('HINCRBY', state, 'bytes', '-' .. ARGV[3])
  for _, letter in ipairs(cjson.decode(ARGV[4])) do
    redis.call('XADD', KEYS[4], 'MAXLEN', MAX_DEAD_LETTERS, '*', 'clicks', letter[1], 'error', letter[2], 'text', letter[3])
    redis.call('HINCRBY', state, 'dead', letter[1])
  end
end
if redis.call('XLEN', stream) == 0 then redis.call('HSET', state, 'bytes', 0) end
if redis.call('GET', KEYS[3]) == ARGV[1] then redis.call('DEL', KEYS[3]) end
return 1
