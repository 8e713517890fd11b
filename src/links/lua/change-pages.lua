-- Adds entries to, or removes them from, a sorted set whose members are pages: runs of sorted entries, each ending in a
-- line break. A member costs about 100 bytes whatever it holds, so in a page an entry costs little more than its text.
-- KEYS: index shard
-- ARGV: 'add' or 'remove', the entries in order, with no repeats, each ending in a line break
-- Returns 1.
local PAGE_BYTES = 500
local key, adding, entries = KEYS[1], ARGV[1] == 'add', ARGV[2]
local byte, find, sub = string.byte, string.find, string.sub

-- Orders the line at a position in one text against that in another. Lua's own < follows the server's locale.
local function compare(a, i, b, j)
  -- Calls are what costs, so a shared start is passed four bytes at a time. An entry is longer than twelve.
  for _ = 1, 3 do
    local a1, a2, a3, a4 = byte(a, i, i + 3)
    local b1, b2, b3, b4 = byte(b, j, j + 3)
    local order = (((a1 - b1) * 256 + a2 - b2) * 256 + a3 - b3) * 256 + a4 - b4
    if order ~= 0 then return order end
    i, j = i + 4, j + 4
  end
  while true do
    local x, y = byte(a, i), byte(b, j)
    if x ~= y or x == 10 then return x - y end
    i, j = i + 1, j + 1
  end
end

local function lineAfter(text, at) return find(text, '\n', at, true) + 1 end

-- From a position on, where the first entry stands that is not before a line of a page.
local function firstFrom(at, page, place)
  while at <= #entries and compare(entries, at, page, place) < 0 do at = lineAfter(entries, at) end
  return at
end

-- Where in a page the entry at a position stands or belongs, and whether it is there.
local function locate(page, at)
  local low, high = 1, #page + 1
  while low < high do
    local middle = lineAfter(page, math.floor((low + high) / 2))
    if middle >= high then middle = low end
    local order = compare(page, middle, entries, at)
    if order == 0 then return middle, true end
    if order < 0 then low = lineAfter(page, middle) else high = middle end
  end
  return low, false
end

-- Pages that grow at the end are left full; others split in half, to leave room. The old page goes last, so a full
-- Redis refuses the change and loses nothing.
local function replace(old, text, size)
  local at = 1
  while at <= #text do
    local stop = #text - at < PAGE_BYTES and #text + 1 or lineAfter(text, at + size)
    local page = sub(text, at, stop - 1)
    if page == old then old = '' else redis.call('ZADD', key, 0, page) end
    at = stop
  end
  if old ~= '' then redis.call('ZREM', key, old) end
end

local at = 1
while at <= #entries do
  local stop = lineAfter(entries, at)
  -- \v sorts just after a line break, so this finds the last page that starts at or before the entry.
  local old = redis.call('ZREVRANGEBYLEX', key, '(' .. sub(entries, at, stop - 2) .. '\v', '-', 'LIMIT', 0, 1)[1]
    or redis.call('ZRANGE', key, 0, 0)[1] or ''
  local page, size = old, PAGE_BYTES / 2
  local place, isThere = locate(page, at)

  if adding and place > #page then
    local following = redis.call('ZRANGEBYLEX', key, '(' .. old, '+', 'LIMIT', 0, 1)[1]
    if following then stop = firstFrom(stop, following, 1) else stop, size = #entries + 1, PAGE_BYTES - 32 end
    page, at = page .. sub(entries, at, stop - 1), stop
  else
    -- Goes on for as long as the next entry falls inside this page too.
    repeat
      if adding and not isThere then
        stop = firstFrom(stop, page, place)
        page = sub(page, 1, place - 1) .. sub(entries, at, stop - 1) .. sub(page, place)
      elseif isThere and not adding then
        page = sub(page, 1, place - 1) .. sub(page, place + stop - at)
      end
      at = stop
      if at > #entries then break end
      stop = lineAfter(entries, at)
      place, isThere = locate(page, at)
    until place > #page
  end
  if page ~= old then replace(old, page, size) end
end
return 1
