-- Consecutive rows around a pivot.
-- args:  the pivot: an offset, a user, or the place just after a key and member; how many rows
--        before it, and how many from it on; profiles; catalog; or users, a list of pivots
-- reply: a `Slice` of live/read_replies.py, and the profiles; for users, a list of those
local function slice(user)
  local place = args.offset
  if user then
    local key, details = get_score(ranking, user)
    if not is_ranked(key, details) then
      return with_profiles({head, total, -1, 0, 0, 0, {}, {}, {}, none_merged(), details and {details[EVENTS], key}}, {})
    end
    place = not detailed and call('ZRANK', ranking.scores, user) or locate(ranking, key, member_of(user, details))
  elseif args.member then
    local preceding, present = locate(ranking, args.key, args.member)
    place = preceding + (present and 1 or 0)
  end

  local first, last = math.max(place - args.before, 0), place + args.count - 1
  local rows = call('ZRANGE', ranking.scores, digits(first), digits(last), 'WITHSCORES')
  local members, users, keys = {}, {}, {}
  for index = 1, #rows / 2 do
    members[index], keys[index] = rows[2 * index - 1], tonumber(rows[2 * index])
    users[index] = user_of(members[index])
  end

  local better, levels_better = 0, 0
  if first > 0 and keys[1] and not by_time then
    better, levels_better = count_ahead(ranking, keys[1], members[1])
  end
  return with_profiles({head, total, place, first, better, levels_better, members, keys, deciding_events(users)}, users)
end

if not args.users then
  return slice(args.user)
end
local slices = {}
for index, user in ipairs(args.users) do
  slices[index] = slice(user)
end
return slices
