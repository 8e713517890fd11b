-- Stores stats that have taken in the start of the journal, unless another fold came first.
-- KEYS: stats, journal
-- ARGV: the fold count that was read, journal bytes taken in, lines of "field value" (no value deletes the field)
-- Returns 1 if stored, else 0.
if redis.call('EXISTS', KEYS[1]) == 0 or (redis.call('HGET', KEYS[1], 'folds') or '0') ~= ARGV[1] then return 0 end

redis.call('HINCRBY', KEYS[1], 'folds', 1)
for field, value in string.gmatch(ARGV[3], '(%w+) ([^\n]*)') do
  if value == '' then redis.call('HDEL', KEYS[1], field) else redis.call('HSET', KEYS[1], field, value) end
end

local rest = redis.call('GETRANGE', KEYS[2], ARGV[2], -1)
if rest == '' then redis.call('DEL', KEYS[2]) else redis.call('SET', KEYS[2], rest, 'KEEPTTL') end
return 1
