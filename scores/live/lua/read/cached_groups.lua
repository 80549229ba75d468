-- Looks up the league group of each of some players.
-- args:  users; profiles
-- reply: for each, 1 if their group is not cached, else [its tier, its number, what `look_up` gives]
local groups, replies = prefix .. 'groups:' .. args.window, {}
for index, user in ipairs(args.users) do
  local number = call('HGET', groups, ':' .. user)
  local packed = number and call('HGET', groups, number)
  replies[index] = 1
  if packed then
    local tier, members, buckets, fields = unpack(cmsgpack.unpack(packed))
    for seat, bucket in ipairs(buckets or {}) do -- format 2 kept none
      known_buckets[members[seat]], known_fields[members[seat]] = bucket, fields[seat]
    end
    replies[index] = '\147' .. pack(tier, tonumber(number)) .. look_up(members, {})
  end
end
return replies
