-- Keeps full league groups, which never change, so that reading one needs no SQL. In the hash, a group's number
-- leads to [tier, users, the buckets and fields of their profiles], and a colon with a user leads to that number.
-- args:  window; groups, each [number, tier, users]; epoch and token, from before they were read in SQL.
--        A repair since may have been for an erasure, so they are then not kept
local state = call('HMGET', STATE, 'run_id', 'epoch', 'token')
if state[1] ~= current_run_id() or tonumber(state[2]) ~= args.epoch or tonumber(state[3]) ~= args.token
    or call('SISMEMBER', RANKINGS, args.window .. '/') == 0 then
  return false
end
for _, group in ipairs(args.groups) do
  local fields, buckets, names = {group[1], false}, {}, {}
  for index, user in ipairs(group[3]) do
    buckets[index], names[index] = profile_address(user)
    fields[#fields + 1], fields[#fields + 2] = ':' .. user, group[1]
  end
  fields[2] = pack({group[2], group[3], buckets, names})
  call('HSET', prefix .. 'groups:' .. args.window, unpack(fields))
end
return true
