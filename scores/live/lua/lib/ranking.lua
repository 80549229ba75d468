-- Library: players' scores in one ranking, and their places. Builds on scoring.lua.
-- With args.open, the board has open segments.
local function ranking_named(name)
  local ranking = {
    name = name,
    scores = prefix .. 'scores:' .. name,
    details = detailed and prefix .. 'details:' .. name,
    levels = dense and prefix .. 'levels:' .. name,
  }
  if args.open then
    ranking.window, ranking.segment = string.match(name, '([^/]*)/(.*)')
    ranking.team = string.match(ranking.segment, '^~(.+)')
    ranking.open = ranking.team or string.find(ranking.segment, ':', 1, true)
  end
  return ranking
end

-- Before an answer is taken from them.
local function check_keys(ranking, has_scores)
  if not (has_scores or has_key(ranking.scores)) then
    has_key(FINAL)
  end
  if detailed then
    has_key(ranking.details)
  end
  if dense then
    has_key(ranking.levels)
  end
end

local function segments_in(stored)
  return string.gmatch(stored or '', '[^\n]+')
end

-- The rankings that an event counts in, and whether one of its windows is final. Copies are not among them.
local targets = {}
local function rankings_of(window_ids, segment)
  segment = moves_players and '' or segment
  local place = table.concat(window_ids, '/') .. '/' .. segment
  if not targets[place] then
    local rankings = {any_final = false}
    for _, window in ipairs(window_ids) do
      if call('SISMEMBER', FINAL, window) == 1 then
        rankings.any_final = true
      else
        rankings[#rankings + 1] = ranking_named(window .. '/')
        for each in segments_in(segment) do
          rankings[#rankings + 1] = ranking_named(window .. '/' .. each)
        end
      end
    end
    targets[place] = rankings
  end
  return targets[place], targets[place].any_final
end

local function count_better(set, key)
  return call('ZCOUNT', set, '-inf', '(' .. digits(key))
end

-- Lua's own < follows the server's locale.
local function bytes_precede(a, b)
  for index = 1, math.min(#a, #b) do
    local difference = string.byte(a, index) - string.byte(b, index)
    if difference ~= 0 then
      return difference < 0
    end
  end
  return #a < #b
end

local function row_precedes(set, place, member)
  place = digits(place)
  return bytes_precede(call('ZRANGE', set, place, place)[1], member)
end

-- How many rows of a set precede this key and member. One key may have millions, so they are bisected.
-- `at_most`, if given, is likely to be near the answer, so the search first steps back from there.
local function count_before(set, key, member, at_most)
  local low, high, step = count_better(set, key), at_most or call('ZCOUNT', set, '-inf', digits(key)), 1
  while at_most and low <= high - step do
    if row_precedes(set, high - step, member) then
      low = high - step + 1
    else
      high, step = high - step, step * 16
    end
  end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if row_precedes(set, middle, member) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

-- How many rows of a set precede this one; false if it is not there.
local function place_in(set, key, member)
  return tonumber(call('ZSCORE', set, member)) == key and call('ZRANK', set, member)
end

-- How many rows precede this one, and whether it is there.
local function locate(ranking, key, member)
  local place = place_in(ranking.scores, key, member)
  return place or count_before(ranking.scores, key, member), place ~= false
end

-- How many rows of a set precede all that tie with this one.
local function count_before_tie(set, key, member)
  if tie_width == 0 then
    return count_better(set, key)
  end
  return count_before(set, key, string.sub(member, 1, tie_width), place_in(set, key, member))
end

-- A tie's member in the set of levels.
local function level_of(key, member)
  return string.sub(member, 1, tie_width) .. digits(key)
end

-- The players strictly ahead of a row, and what its rank is one more than.
local function count_ahead(ranking, key, member)
  local ahead = by_time and locate(ranking, key, member) or count_before_tie(ranking.scores, key, member)
  return ahead, dense and count_before_tie(ranking.levels, key, level_of(key, member)) or ahead
end

local function has_tie(ranking, key, member)
  local place = count_before_tie(ranking.scores, key, member)
  local row = call('ZRANGE', ranking.scores, place, place, 'WITHSCORES')
  return row[1] and level_of(tonumber(row[2]), row[1]) == level_of(key, member)
end

-- The key and details; nil if no event of the player counts.
local function get_score(ranking, user)
  if not detailed then
    return tonumber(call('ZSCORE', ranking.scores, user))
  end
  local packed = call('HGET', ranking.details, user)
  local details = packed and cmsgpack.unpack(packed) or nil
  return details and details[KEY], details
end

-- A `LivePlace` of live/read_replies.py; false if the player has no rank.
local function place_with(ranking, user, key, details)
  local member = is_ranked(key, details) and member_of(user, details)
  return member and {key, member, (select(2, count_ahead(ranking, key, member)))}
end

local function place_of(ranking, user)
  return place_with(ranking, user, get_score(ranking, user))
end
