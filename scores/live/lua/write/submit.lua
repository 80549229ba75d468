-- Journals events and ranks them. Redis cannot roll back, so each is checked in full before its first write.
-- args:  rank (also give the place of each event's player, before and after); only_if_durable; asked (the ledger);
--        continues (a batch whose start the journal had room for); held, a set of digests that are not ranked yet;
--        profiles, busy, bans and merged, the keys beside those of the board; or on a cluster banned, a set of users.
--        ARGV[2...] are the packed events
-- reply: nil if the partition cannot take the events, else a `Submitted` of live/journal.py
local state = call('HMGET', STATE, 'run_id', 'head', 'generation', 'durable', 'limit', 'trimmed_at', 'memory_limit',
  'pruned_before', 'settling', 'lacks_ids_until')
if state[1] ~= current_run_id() or must_ask_ledger(state[10]) then
  return false
end
local generation, durable, backlog = tonumber(state[3]), state[4] == '1', call('XLEN', JOURNAL)
local full = not args.continues and journal_is_full(backlog, tonumber(state[5]), tonumber(state[7]) or 0)
if full or args.only_if_durable and not durable then
  return false
end

local pruned_before = tonumber(state[8]) or 0
local head, now = tonumber(state[2]), now_micros()
local next_position = math.max(head + 1, now)
local gives_places = args.rank and not state[9] -- while reads wait for queued events, a place would be wrong too
local is_banned = args.bans and call('EXISTS', args.bans) == 1 and ban_test(args.bans)
local any_merged = args.merged and (tonumber(redis.pcall('HLEN', args.merged)) or 0) > 1

local events, digests = {}, {}
for index = 1, #ARGV - 1 do
  events[index] = cmsgpack.unpack(ARGV[index + 1])
  digests[index] = events[index][EVENT_DIGEST]
end
local first_uses, seen, outcomes, places = recall(generation, digests), {}, {}, {}

local function submit(index)
  local event = events[index]
  local digest, user, at = event[EVENT_DIGEST], event[EVENT_USER], event[EVENT_TIME]
  local window_ids, segment, name = event[EVENT_WINDOWS], event[EVENT_SEGMENT], event[EVENT_NAME]
  if at < pruned_before then
    return {'too_old', false, pruned_before}
  end
  if any_merged and call('HEXISTS', args.merged, user) == 1 then
    return {'merged', false, 0} -- the player may be in another partition
  end
  local rankings, late = rankings_of(window_ids, segment)
  if first_uses[digest] then
    return {'known', late, 0, cmsgpack.unpack(first_uses[digest])}
  end

  -- The ledger has the last word on a ban, so the player is repaired once it has the event.
  local recheck = is_banned and is_banned(user) or args.banned and args.banned[user]
  local held = args.held and args.held[digest]
  local counts = event[EVENT_VERIFIED] and not (recheck or held)
  if not counts then
    rankings = {}
  end
  for _, ranking in ipairs(rankings) do
    -- The change waits on the ranking itself: new tables for each event would keep Lua's collector busy.
    ranking.old_key, ranking.old_details = get_score(ranking, user)
    ranking.key, ranking.new_details = combine(ranking.old_key, ranking.old_details, event)
  end
  if moves_players then
    local wholes = rankings
    rankings = {unpack(wholes)}
    for _, whole in ipairs(wholes) do
      add_copies(rankings, whole, user, whole.old_details, whole.key, whole.new_details)
    end
  end
  for _, ranking in ipairs(rankings) do
    if adds then
      if largest_magnitude(ranking.key, ranking.new_details) > MAX_SCORE then
        return {'out_of_range', late, 0}
      end
      -- A sum at the limit may stand for a greater one, which only the ledger knows.
      recheck = recheck or largest_magnitude(ranking.old_key, ranking.old_details) == MAX_SCORE
    end
    if ranking.team and is_ranked(ranking.key, ranking.new_details) then
      local old_key = is_ranked(ranking.old_key, ranking.old_details) and ranking.old_key
      if math.abs(key_of_sum(team_sum_after(ranking, old_key, ranking.key))) > MAX_SCORE then
        return {'out_of_range', late, 0}
      end
    end
  end

  local main = gives_places and rankings[1]
  if gives_places and not (main and main.name == window_ids[1] .. '/') then -- the event does not count there
    main = ranking_named(window_ids[1] .. '/')
    main.old_key, main.old_details = get_score(main, user)
    main.key, main.new_details = main.old_key, main.old_details
  end
  if main then
    check_keys(main)
  end
  head, next_position = next_position, next_position + 1
  call('XADD', JOURNAL, string.format('%d-0', head), held and 'held' or recheck and 'recheck' or 'e', ARGV[index + 1])
  local user_digest = string.sub(redis.sha1hex(user), 1, 12)
  first_uses[digest] = pack({user_digest, event[EVENT_POINTS], segment, at, head, event[EVENT_TIEBREAKS]})
  seen[#seen + 1], seen[#seen + 2] = digest, first_uses[digest]
  local before = main and place_with(main, user, main.old_key, main.old_details)
  put_scores(rankings, user)
  if main then
    places[index] = {before, place_with(main, user, main.key, main.new_details)}
  end
  if name and counts and args.profiles then
    local named_at = math.max(math.min(at, event[EVENT_RECEIVED_AT]), 1) -- as in `latest_names`
    write_profile(args.profiles, user, named_at, name)
  end
  return late and {'accepted', late, head} or head
end

for index = 1, #events do
  places[index] = args.rank and {false, false} or nil
  outcomes[index] = submit(index)
end
if seen[1] then
  call('HSET', seen_key(generation), unpack(seen))
end
call('HSET', STATE, 'head', digits(head))
if args.busy then
  note_busy(args.busy, string.match(prefix, '{(.*)}'), digits(now))
end
return pack({durable, backlog, now - (tonumber(state[6]) or 0), outcomes, places})
