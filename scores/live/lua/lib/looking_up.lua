-- Library: finds players of this partition, and counts who is ahead of rows from others. Builds on reading.lua.
-- `foreign` is a list of [key, member]. Returns a packed `LookupReply` of live/read_replies.py, and the profiles.
local function look_up(wanted, foreign)
  local places, users, ahead_of_foreign = {}, {}, {}
  -- Without details or dense ranks, a rank is one count, from the key in the digits that Redis gave.
  local keys = not (detailed or dense) and wanted[1] and call('ZMSCORE', ranking.scores, unpack(wanted))
  for index, user in ipairs(wanted) do
    local place
    if keys then
      place = keys[index] and {tonumber(keys[index]), user, call('ZCOUNT', ranking.scores, '-inf', '(' .. keys[index])}
    else
      place = place_of(ranking, user)
    end
    if place then
      places[#places + 1], users[#users + 1] = place, user
    end
  end
  for index, row in ipairs(foreign) do
    ahead_of_foreign[index] = count_ahead(ranking, row[1], row[2])
  end
  local is_complete = #users == #wanted or none_merged()
  return with_profiles({head, total, places, ahead_of_foreign, deciding_events(users), is_complete}, users)
end
