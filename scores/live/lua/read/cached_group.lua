-- Comes before lookup.lua, and has it look up the league group of args.user.
-- reply: 1 if that group is not cached, else [its tier, its number, what lookup.lua gives]
local groups = prefix .. 'groups:' .. args.window
local number = call('HGET', groups, ':' .. args.user)
local packed = number and call('HGET', groups, number)
if not packed then
  return 1
end
local group, of_lookup = cmsgpack.unpack(packed), with_profiles
args.users, args.foreign = group[2], {}
for index, bucket in ipairs(group[3] or {}) do
  known_buckets[group[2][index]], known_fields[group[2][index]] = bucket, group[4][index]
end
with_profiles = function(...)
  return '\147' .. pack(group[1], tonumber(number)) .. of_lookup(...)
end
