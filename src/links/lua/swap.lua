-- Replaces a record if it is still as it was read, and gives one link's attachments the lifetime that it now has.
-- KEYS: record, then the attachments
-- ARGV: the value read ('' for none), the new value ('' deletes), the record's purge time, the attachments' purge time
--       (times in ms; 0 is none, and one in the past deletes)
-- Returns 1 if the record holds the new value, as it does when this call is a repeat, else 0.
local current = redis.call('GET', KEYS[1]) or ''
if current == ARGV[2] then return 1 end
if current ~= ARGV[1] then return 0 end

local function purgeAt(key, time)
  if time == '0' then redis.call('PERSIST', key) else redis.call('PEXPIREAT', key, time) end
end

if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2]) end
purgeAt(KEYS[1], ARGV[3])
for i = 2, #KEYS do purgeAt(KEYS[i], ARGV[4]) end
return 1
