-- wrk script. Arguments: the load, keys or tokens with commas between, the number of players, a name for this
-- run, how many of every hundred events go to one player, and the board. It prints one line of JSON.
local BATCH = 500
local threads = {}

function setup(thread)
  threads[#threads + 1] = thread
end

local function user(number)
  return string.format('player-%017d', number)
end

function init(args)
  local load, players, run, hot_share = args[1], tonumber(args[3]), args[4], tonumber(args[5])
  local board = args[6] == 'main' and '/v1' or '/v1/boards/' .. args[6]
  -- On the board of ties.py, an event moves its player within the one score.
  local values = args[6] == 'tied' and '"points":0,"tiebreaks":{"goals":%d}' or '"points":%d'
  local template = '{"user_id":"%s",' .. values .. ',"event_id":"%s-%019d","occurred_at":"%s"}'
  if load == 'undated' then
    template = string.gsub(template, ',"occurred_at":"%%s"', '')
  end
  local bearers = {}
  for bearer in string.gmatch(args[2], '[^,]+') do
    bearers[#bearers + 1] = 'Bearer ' .. bearer
  end
  wrk.headers['Authorization'] = bearers[1]
  math.randomseed(os.time())
  sent, right, wrong, refused = 0, 0, 0, 0

  local function event(now)
    sent = sent + 1
    local player = math.random(100) <= hot_share and 1 or math.random(players)
    local text = string.format(template, user(player), math.random(100), run, sent, now)
    if args[6] == 'clans' then -- as groups.py has filled it
      return string.format('%s,"segment":["city:%d","pc"],"team":"%d"}', string.sub(text, 1, -2), player % (players / 10), player % (players / 50))
    end
    return text
  end
  local function now()
    return os.date('!%Y-%m-%dT%H:%M:%SZ')
  end

  local loads = {
    baseline = {200, '{}', function() return wrk.format('GET', '/empty') end},
    top = {200, '"items":[{"rank":1,', function() return wrk.format('GET', board .. '/scores?limit=10') end},
    inexact = {200, '"exact":false', function() return wrk.format('GET', board .. '/scores?limit=10&exact=false') end},
    estimate = {200, '"exact":false', function()
      return wrk.format('GET', board .. '/scores/' .. user(math.random(players)) .. '?exact=false')
    end},
    segment = {200, '"items":[{"rank":1,', function()
      return wrk.format('GET', board .. '/scores?limit=10&segment=city:' .. math.random(players / 10) - 1)
    end},
    teams = {200, '"players":', function()
      return wrk.format('GET', board .. '/teams?limit=10&offset=' .. math.random(players / 50) - 1)
    end},
    members = {200, '"items":[{"rank":1,', function()
      return wrk.format('GET', board .. '/scores?limit=10&team=' .. math.random(players / 50) - 1)
    end},
    thirty = {200, '"items":[{"rank":', function()
      return wrk.format('GET', board .. '/scores?limit=30&offset=' .. math.random(players - 30))
    end},
    league = {200, '"zone":', function() return wrk.format('GET', board .. '/league/' .. user(math.random(players))) end},
    page = {200, '"items":[{"rank":', function()
      return wrk.format('GET', board .. '/scores?limit=10&offset=' .. math.random(players) - 1)
    end},
    top_compared = {200, '"compared":{', function() return wrk.format('GET', board .. '/scores?limit=10&compare=previous') end},
    page_compared = {200, '"compared":{', function()
      return wrk.format('GET', board .. '/scores?limit=10&compare=previous&offset=' .. math.random(players) - 1)
    end},
    rank = {200, '"name":"Player ', function()
      return wrk.format('GET', board .. '/scores/' .. user(math.random(players)))
    end},
    around = {200, '"neighbours":[{', function()
      return wrk.format('GET', board .. '/scores/' .. user(math.random(players)) .. '?around=4')
    end},
    write = {201, '"status":"accepted"', function()
      return wrk.format('POST', board .. '/scores', nil, event(now()))
    end},
    batch = {200, '{"rejected":0,"results":[{', function()
      local events, at = {}, now()
      for index = 1, BATCH do
        events[index] = event(at)
      end
      return wrk.format('POST', board .. '/events', nil, '{"events":[' .. table.concat(events, ',') .. ']}')
    end},
  }
  loads.undated, may_be_refused = loads.write, load == 'batch'
  expected_status, expected_text, build = unpack(loads[load])
  if bearers[2] then
    local with_one = build
    build = function()
      wrk.headers['Authorization'] = bearers[math.random(#bearers)]
      return with_one()
    end
  end
end

function request()
  return build()
end

function response(status, headers, body)
  if status == expected_status and string.find(body, expected_text, 1, true) then
    right = right + 1
  elseif may_be_refused and status == 503 and headers['retry-after'] then
    refused = refused + 1
  else
    wrong, example = wrong + 1, status .. ' ' .. string.sub(body, 1, 200)
  end
end

function done(summary, latency)
  local errors, thread = summary.errors, threads[1]
  io.stderr:write(thread:get('example') or '')
  print(string.format('{"seconds":%f,"right":%d,"refused":%d,"wrong":%d,"events_sent":%d,"p50":%f,"p99":%f}',
    summary.duration / 1e6, thread:get('right'), thread:get('refused'),
    thread:get('wrong') + errors.connect + errors.read + errors.write + errors.timeout,
    thread:get('sent'), latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
