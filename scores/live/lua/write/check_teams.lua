-- One step of adding up teams' members again.
-- args:  teams, a list of <window>/~<team>; write (false only reports); counted, for a first team that is
--        too large for one step: how many members were added, and their sum, with the team's `changes` then
-- reply: how many teams are done; `counted` for the next; and the faults: [team, live key, right key].
--        A large team that changes between steps is passed over
local budget, faults, counted = 3000, {}, args.counted

-- Whether the times at which these members reached their scores are listed, and no later one of a stranger.
local function check_times(members, rows)
  local times, are_right = times_reached(members), true
  for at = 1, #rows, 2 do
    local user, reached = user_of(rows[at]), tonumber(string.sub(rows[at], tie_width + 1, id_from - 1), 16)
    if reached and tonumber(call('ZSCORE', times, user)) ~= reached - 1 then
      are_right = false
      if args.write then
        add_to(times, 'ZADD', digits(reached - 1), user)
      end
    end
  end
  local last = last_to_reach(members)
  while last and not is_ranked(get_score(members, last)) do
    if not args.write then
      return false
    end
    remove_from(times, 'ZREM', last)
    are_right, last = false, last_to_reach(members)
  end
  return are_right
end

for index, name in ipairs(args.teams) do
  local members = ranking_named(name)
  local stored = team_sum(members)
  local start, sum = unpack(counted or {0, {0, 0, stored[3]}})
  counted = nil
  if sum[3] == stored[3] then
    local rows = call('ZRANGE', members.scores, start, start + budget - 1, 'WITHSCORES')
    for at = 2, #rows, 2 do
      add_to_sum(sum, tonumber(rows[at]))
    end
    sum[4] = by_time and not check_times(members, rows) or sum[4] -- a time is wrong
    if #rows / 2 == budget then
      return pack({index - 1, {start + budget, sum}, faults})
    end
    budget = math.max(budget - #rows / 2, 1)
    local teams = members.window .. '/~'
    local member = stored_team_member(members)
    local live = tonumber(call('ZSCORE', prefix .. 'scores:' .. teams, member)) or false
    local is_misplaced = by_time and (sum[4] or member ~= team_member(members, select(2, last_to_reach(members))))
    local right = start + #rows > 0 and clamp(key_of_sum(sum))
    local lacks_level = dense and right and not call('ZSCORE', prefix .. 'levels:' .. teams, digits(right))
    if live ~= right or sum[1] ~= stored[1] or sum[2] ~= stored[2] or lacks_level or is_misplaced then
      faults[#faults + 1] = {name, live, right}
      if args.write then
        put_team_sum(members, sum, true)
      end
    end
  end
end
return pack({#args.teams, false, faults})
