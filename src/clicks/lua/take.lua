-- Gives the next page of a round: the entries that are counted together. A round that was left unfinished is taken
-- over exactly as it stood, with nothing added, so each link has counted either all of it or none.
-- KEYS: stream, its state, its lease
-- ARGV: the round's token, the last id that the caller has ('0' to start), page size, lease in ms
-- Returns nil if another worker has the stream, else {earlier tries at this round, entries}.
local stream, state, lease, token, after = KEYS[1], KEYS[2], KEYS[3], ARGV[1], ARGV[2]
local holder = redis.call('GET', lease)
if holder ~= token then
  if holder or after ~= '0' then return nil end
  if redis.call('XLEN', stream) == 0 then return { 0, {} } end
  redis.pcall('XGROUP', 'CREATE', stream, 'stats', '0')
  if redis.call('XPENDING', stream, 'stats')[1] > 0 then
    redis.call('HINCRBY', state, 'tries', 1)
  else
    redis.call('HSET', state, 'tries', 0)
  end
end
redis.call('SET', lease, token, 'PX', ARGV[4])

-- The lease makes one worker the consumer at a time, so all go by one name and inherit what is pending.
local function read(from)
  local reply = redis.call('XREADGROUP', 'GROUP', 'stats', 'worker', 'COUNT', ARGV[3], 'STREAMS', stream, from)
  return reply and reply[1][2] or {}
end

local tries = tonumber(redis.call('HGET', state, 'tries'))
local entries = read(after)
if #entries == 0 and tries == 0 then entries = read('>') end
return { tries, entries }
