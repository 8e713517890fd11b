-- Adds entries to, or removes them from, a sorted set whose members are pages: runs of sorted entries, one to a line.
-- A member costs about 100 bytes whatever it holds, so pages make an entry cost little more than its text.
-- KEYS: index shard
-- ARGV: 'add' or 'remove', the entries in order, one to a line
-- Returns 1.
local PAGE_SIZE = 24
local key, adding = KEYS[1], ARGV[1] == 'add'
local byte = string.byte

local function lines(text)
  local list, count = {}, 0
  for line in string.gmatch(text, '[^\n]+') do count = count + 1; list[count] = line end
  return list
end

-- Lua's own < follows the server's locale; sorted sets compare bytes.
local function before(a, b)
  for i = 1, #a do
    local x, y = byte(a, i), byte(b, i)
    if x ~= y then return y ~= nil and x < y end
  end
  return #a < #b
end

local function position(list, entry)
  local low, high = 1, #list + 1
  if high > 1 and before(list[high - 1], entry) then return high end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if before(list[middle], entry) then low = middle + 1 else high = middle end
  end
  return low
end

local entries, at = lines(ARGV[2]), 1
while entries[at] do
  -- \v sorts just after a line break, so this finds the last page that starts at or before the entry.
  local page = redis.call('ZREVRANGEBYLEX', key, '(' .. entries[at] .. '\v', '-', 'LIMIT', 0, 1)[1]
    or redis.call('ZRANGE', key, 0, 0)[1]
  local following = page and entries[at + 1] and redis.call('ZRANGEBYLEX', key, '(' .. page, '+', 'LIMIT', 0, 1)[1]
  following = following and string.match(following, '[^\n]+')
  local list, onlyAppended = lines(page or ''), true
  local sizeBefore = #list

  repeat
    local entry = entries[at]
    local place = position(list, entry)
    if adding and list[place] ~= entry then
      onlyAppended = onlyAppended and place > #list
      table.insert(list, place, entry)
    elseif not adding and list[place] == entry then
      table.remove(list, place)
    end
    at = at + 1
  until not entries[at] or (following and not before(entries[at], following))

  if #list ~= sizeBefore then
    -- Pages that grow at the end are left full; others split evenly, to leave room.
    local size = onlyAppended and PAGE_SIZE or math.ceil(#list / math.ceil(#list / PAGE_SIZE))
    local kept = false
    -- Added before the old page goes, so that a full Redis refuses the change and loses nothing.
    for first = 1, #list, size do
      local text = table.concat(list, '\n', first, math.min(#list, first + size - 1))
      if text == page then kept = true else redis.call('ZADD', key, 0, text) end
    end
    if page and not kept then redis.call('ZREM', key, page) end
  end
end
return 1
