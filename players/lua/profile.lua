-- Library: names and avatars, spread over small hashes that Redis stores compactly.
--   <profiles><bucket>  hash    digest of the id -> [name set at, name, avatar set at, avatar]
--   <profiles>stamp     string  the run_id once every profile is loaded; run_id .. nonce while loading
local PROFILE_BUCKETS = 131072

-- The bucket, and the field in it.
local function profile_address(user)
  local digest = redis.sha1hex(user)
  return string.format('%d', tonumber(string.sub(digest, 1, 5), 16) % PROFILE_BUCKETS), string.sub(digest, 6, 17)
end

-- By user. To work out an address takes as long as to read the profile, so a script may bring those that it knows.
local known_buckets, known_fields = {}, {}
local function profile_place(profiles, user)
  local bucket, field = known_buckets[user], known_fields[user]
  if not bucket then
    bucket, field = profile_address(user)
  end
  return profiles .. bucket, field
end

-- A damaged key has the cache loaded again, and does not fail the board whose script met it.
local met_damage = false
local function read_or_discard(profiles, command, key, ...)
  local value = redis.pcall(command, key, ...)
  if type(value) ~= 'table' then
    return value
  end
  met_damage = true
  call('UNLINK', key)
  call('SET', profiles .. 'stamp', 'damaged')
  return false
end

local function profiles_complete(profiles, run_id)
  return not met_damage and read_or_discard(profiles, 'GET', profiles .. 'stamp') == run_id
end

-- Still packed; false if there is none.
local function read_profile(profiles, user)
  return read_or_discard(profiles, 'HGET', profile_place(profiles, user))
end

-- Each half changes only to a later value, so writers need no order. false stands for "not set".
local function write_profile(profiles, user, name_at, name, avatar_at, avatar)
  local key, field = profile_place(profiles, user)
  local old = read_or_discard(profiles, 'HGET', key, field)
  local profile = old and cmsgpack.unpack(old) or {0, false}
  if name_at >= profile[1] then
    profile[1], profile[2] = name_at, name or false
  end
  if avatar_at and avatar_at > 0 and avatar_at >= (profile[3] or 0) then
    profile[3], profile[4] = avatar_at, avatar or false
  end
  call('HSET', key, field, pack(profile))
end

-- The packed list of these users' profiles.
local function pack_profiles(profiles, users)
  local packed = {'\220' .. struct.pack('>H', #users)}
  for index, user in ipairs(users) do
    packed[index + 1] = read_profile(profiles, user) or '\192'
  end
  return table.concat(packed)
end
