-- Library: a team's score, which is the sum of its ranked members' keys. `members` is their ranking.
-- It can pass what a double holds exactly, so it is kept as {high, low, changes}, worth high * LIMB + low.
local LIMB = 2 ^ 26

local function add_to_sum(sum, key)
  local high = math.floor(key / LIMB)
  local low = sum[2] + (key - high * LIMB)
  local carry = math.floor(low / LIMB)
  sum[1], sum[2] = sum[1] + high + carry, low - carry * LIMB
  return sum
end

local function key_of_sum(sum)
  return sum[1] * LIMB + sum[2]
end

local function team_sum(members)
  local packed = call('HGET', prefix .. 'team_sums:' .. members.window, members.team)
  return packed and cmsgpack.unpack(packed) or {0, 0, 0}
end

-- A key is false or nil for a member who is not ranked.
local function team_sum_after(members, old_key, key)
  return add_to_sum(add_to_sum(team_sum(members), -(old_key or 0)), key or 0)
end

-- Under `first`, a team has reached its score when the last of its ranked members reached theirs.
local function times_reached(members)
  return prefix .. 'reached:' .. members.name
end

local function last_to_reach(members)
  local times = times_reached(members)
  local last = has_key(times) and call('ZRANGE', times, -1, -1, 'WITHSCORES') or {}
  return last[1], tonumber(last[2]) or NEVER
end

-- Its member in the ranking of teams, where no tie-breaks apply.
local function team_member(members, reached)
  return by_time and string.format('%014x', reached + 1) .. members.team or members.team
end

local function stored_team_member(members)
  local packed = by_time and call('HGET', prefix .. 'details:' .. members.window .. '/~', members.team)
  return team_member(members, packed and cmsgpack.unpack(packed)[REACHED] or NEVER)
end

local function put_team_sum(members, sum, may_be_empty)
  local team, sums, name = members.team, prefix .. 'team_sums:' .. members.window, members.window .. '/~'
  local scores, levels = prefix .. 'scores:' .. name, prefix .. 'levels:' .. name
  local details, old_member, member = prefix .. 'details:' .. name, stored_team_member(members), nil
  local old_key = dense and tonumber(call('ZSCORE', scores, team))
  if may_be_empty and not has_key(members.scores) then
    remove_from(sums, 'HDEL', team)
    if by_time then
      remove_from(details, 'HDEL', team)
    end
  else
    local key, reached = clamp(key_of_sum(sum)), by_time and select(2, last_to_reach(members))
    member = team_member(members, reached)
    add_to(sums, 'HSET', team, pack({sum[1], sum[2], sum[3] + 1}))
    add_to(scores, 'ZADD', digits(key), member)
    if dense then
      add_to(levels, 'ZADD', digits(key), digits(key))
    elseif by_time then
      add_to(details, 'HSET', team, pack({key, reached, {}, 1}))
    end
  end
  if old_member ~= member then
    remove_from(scores, 'ZREM', old_member)
  end
  if old_key and call('ZCOUNT', scores, digits(old_key), digits(old_key)) == 0 then
    remove_from(levels, 'ZREM', digits(old_key))
  end
end
