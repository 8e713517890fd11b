-- Creates, replaces or deletes an account if it is still as it was read, keeping e-mail addresses unique and an admin.
-- KEYS: account, directory (members "address id", in order), active admins
-- ARGV: the value read ('' for none), the new value ('' deletes), id, address, '1' if it will be an active admin,
--       '1' if it must be the first
-- Returns 'ok' (also for a repeat), 'changed', 'email-taken', 'last-admin' or 'not-first'.
local current = redis.call('GET', KEYS[1]) or ''
if current == ARGV[2] then
  -- Written again, as the replicas may have missed the first.
  if current ~= '' then redis.call('SET', KEYS[1], current) end
  return 'ok'
end
if current ~= ARGV[1] then return 'changed' end

local id, email, isAdmin = ARGV[3], ARGV[4], ARGV[5] == '1'
local admins = redis.call('SCARD', KEYS[3])
if ARGV[6] == '1' and admins > 0 then return 'not-first' end
if not isAdmin and admins == 1 and redis.call('SISMEMBER', KEYS[3], id) == 1 then return 'last-admin' end
if current == '' and redis.call('ZLEXCOUNT', KEYS[2], '[' .. email .. ' ', '(' .. email .. '!') > 0 then return 'email-taken' end

if ARGV[2] == '' then
  redis.call('DEL', KEYS[1])
  redis.call('ZREM', KEYS[2], email .. ' ' .. id)
else
  redis.call('SET', KEYS[1], ARGV[2])
  redis.call('ZADD', KEYS[2], 0, email .. ' ' .. id)
end
redis.call(isAdmin and 'SADD' or 'SREM', KEYS[3], id)
return 'ok'
