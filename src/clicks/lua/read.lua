-- Reads a link's journal and some of its stats fields at one instant.
-- KEYS: stats, journal
-- ARGV: field names between spaces
-- Returns {journal, values}, or nil if the link has no stats.
if redis.call('EXISTS', KEYS[1]) == 0 then return nil end
local fields = {}
for field in string.gmatch(ARGV[1], '%S+') do fields[#fields + 1] = field end
return { redis.call('GET', KEYS[2]) or '', redis.call('HMGET', KEYS[1], unpack(fields)) }
