-- For wrk. `hot FILE` and `even FILE` visit the codes in FILE, the first with a few of them taking most visits.
-- `create` shortens a new URL each time. A third argument, `close`, opens a new connection for each request.
local prepared, sent, mode = {}, 0, nil
local AGENTS = {
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/%d.0 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/%d.0',
}

function init(args)
  mode = args[1]
  if mode == 'create' then return end
  local codes, random = {}, math.random
  for code in io.lines(args[2]) do codes[#codes + 1] = code end
  for n = 1, 100000 do
    local rank = mode == 'hot' and math.floor((#codes) ^ random()) or random(#codes)
    prepared[n] = wrk.format('GET', '/' .. codes[rank], {
      ['User-Agent'] = AGENTS[random(#AGENTS)]:format(random(130, 145)),
      ['Accept'] = 'text/html',
      ['Accept-Language'] = random(4) == 1 and 'de-DE,de;q=0.9' or 'en-GB,en;q=0.8',
      ['Referer'] = ('https://blog%d.example.net/'):format(random(12)),
      ['X-Forwarded-For'] = ('%d.%d.%d.%d'):format(random(77, 95), random(0, 7), random(0, 99), random(254)),
      ['Connection'] = args[3],
    })
  end
end

function request()
  sent = sent + 1
  if mode ~= 'create' then return prepared[sent % #prepared + 1] end
  local body = ('{"url":"https://example.org/new/%d-%d"}'):format(os.time(), sent)
  return wrk.format('POST', '/api/v1', { ['Content-Type'] = 'application/json' }, body)
end

function done(summary, latency)
  local errors = summary.errors
  print(('{"rate":%f,"p99":%f,"refused":%d,"broken":%d}'):format(summary.requests * 1e6 / summary.duration,
    latency:percentile(99) / 1000, errors.status, errors.connect + errors.write + errors.timeout))
end
