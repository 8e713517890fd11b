-- Writes a link's stats from a backup, where it has none.
-- KEYS: stats
-- ARGV: lines of "field value", purge time in ms or 0 for none
-- Returns 1 if written, else 0.
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
for field, value in string.gmatch(ARGV[1], '(%w+) ([^\n]+)') do redis.call('HSET', KEYS[1], field, value) end
if ARGV[2] ~= '0' then redis.call('PEXPIREAT', KEYS[1], ARGV[2]) end
return 1
