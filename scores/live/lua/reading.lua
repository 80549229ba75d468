-- Library: how every read starts. Needs args.window and args.segment.
-- A read answers nil if the partition cannot be trusted, and 0 if the window is read from SQL.
local run_id = current_run_id()
local state = call('HMGET', STATE, 'run_id', 'settling', 'head')
if state[1] ~= run_id or state[2] then
  return false
end
local ranking = ranking_named(args.window .. '/' .. args.segment)
local head, total = tonumber(state[3]), call('ZCARD', ranking.scores)
if total == 0 and call('SISMEMBER', FINAL, args.window) == 1 then
  return 0
end

-- Packs a reply together with these users' profiles, or with nil if the cache cannot give them all.
local function with_profiles(reply, users)
  local at_hand = args.profiles and profiles_complete(args.profiles, run_id)
  return '\146' .. pack(reply) .. (at_hand and pack_profiles(args.profiles, users) or '\192')
end
