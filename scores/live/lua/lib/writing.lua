-- Library: the one way to change a player's score. Builds on ranking.lua, teams.lua and memberships.lua.

local function list_ranking(ranking)
  if ranking.open then
    add_to(OPEN, 'ZADD', 0, ranking.name)
  else
    has_key(FINAL) -- or a published window would come back to life
    add_to(RANKINGS, 'SADD', ranking.name)
  end
end

-- A nil key removes the player.
local function put_score(ranking, user, old_key, old_details, key, details)
  local old_member = is_ranked(old_key, old_details) and member_of(user, old_details)
  local member = is_ranked(key, details) and member_of(user, details)
  local of_everyone = ranking.details or ranking.scores
  if key and not ranking.open and not ranking.listed then
    ranking.listed = call('SISMEMBER', RANKINGS, ranking.name) == 1 or list_ranking(ranking)
  elseif key and ranking.open and not has_key(of_everyone) then
    list_ranking(ranking)
  end
  if member then
    add_to(ranking.scores, 'ZADD', digits(key), member)
  end
  if old_member and old_member ~= member then
    remove_from(ranking.scores, 'ZREM', old_member)
  end
  if details then
    add_to(ranking.details, 'HSET', user, pack(details))
  elseif detailed then
    remove_from(ranking.details, 'HDEL', user)
  end
  if dense and member then
    add_to(ranking.levels, 'ZADD', digits(key), level_of(key, member))
  end
  if dense and old_member and not has_tie(ranking, old_key, old_member) then
    remove_from(ranking.levels, 'ZREM', level_of(old_key, old_member))
  end
  if ranking.open and key and not old_key then
    add_membership(ranking, user)
  elseif ranking.open and not key then
    remove_membership(ranking, user)
    if not (has_key(of_everyone) or has_key(ranking.scores)) then
      remove_from(OPEN, 'ZREM', ranking.name)
    end
  end
  if ranking.team then
    if by_time and member then
      add_to(times_reached(ranking), 'ZADD', digits(details[REACHED]), user)
    elseif by_time then
      remove_from(times_reached(ranking), 'ZREM', user)
    end
    put_team_sum(ranking, team_sum_after(ranking, old_member and old_key, member and key), not member)
  end
end

-- Where players move, each of their segments has a copy of their score on the whole board. This lists the
-- rankings that must follow a change of that score, each with its own change as `put_score` takes it.
local function add_copies(rankings, whole, user, old_details, key, details)
  local met = {}
  for _, each in ipairs({details or false, old_details or false}) do
    for segment in segments_in(each and each[SEGMENTS]) do
      if not met[segment] then
        local copy = ranking_named(whole.name .. segment)
        copy.old_key, copy.old_details = get_score(copy, user)
        if each == details then
          copy.key, copy.new_details = key, details
        end
        met[segment], rankings[#rankings + 1] = true, (copy.key or copy.old_key) and copy or nil
      end
    end
  end
  return rankings
end

local function put_scores(rankings, user)
  for _, ranking in ipairs(rankings) do
    put_score(ranking, user, ranking.old_key, ranking.old_details, ranking.key, ranking.new_details)
  end
end
