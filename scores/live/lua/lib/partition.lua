-- Library: the keys of one partition, each after the prefix lb:{<board uid>.<100 * revision + partition>}:
--   state             hash    see below
--   journal           stream  <position>-0 -> an event that the ledger may not have yet. Unless its field is `e`,
--                             the player is then repaired: `recheck`, or `held` for one that is not ranked before
--   seen:<n>          hash    digest of a recent event id -> its first use; n is the generation
--   keys              set     which of the keys below should exist, and itself: see `has_key`
--   final             set     tombstones: windows that are now read from SQL
--   rankings          set     the <ranking> of each sorted set below, <window>/<segment>, unless it is open
--   open              zset    the others, in the order of their names: see rules/segments.py
--   scores:<ranking>  zset    member -> key, so that ascending order is board order: see scoring.lua
--   details:<ranking> hash    player -> the rest of their score, on boards that need more than a key
--   levels:<ranking>  zset    one member for each tie (`dense` only)
--   reached:<ranking> zset    a team's ranked members, by when they reached their scores (`first` only)
--   memberships:<window>  hash  player -> their first few open segments, each followed by a line feed
--   more_memberships:<window>  zset  <player><line feed><segment> for their others
--   team_sums:<window>    hash  team -> its exact score: see teams.lua. The teams' ranking is <window>/~
--   groups:<window>       hash  a cache of full league groups: see write/cache_groups.lua
--
-- Fields of the state:
--   run_id      of the Redis process in which the partition was last found in step with SQL
--   format      of the keys; formats 1 and 2 did not say
--   settling    writes are taken, but reads wait for queued events; it counts the requests for that
--   damage      why a script failed on these keys, until they have been rebuilt
--   epoch       which rebuild from nothing this is; `built` is set once that has finished
--   head        the position of the newest event; it was `began_at` when the epoch began
--   pruned_before  events dated earlier are refused, since the ledger has forgotten their ids
--   token       counts repairs
--   persisted   the position, and `confirmed` the token, that SQL is known to have committed, since `trimmed_at`
--   generation  of the `seen` hash being filled, since `rotated_at`
--   lacks_ids_until  a rebuild has not got back the ids of earlier events, which are recent until then
--   durable     whether an event in the journal survives a crash; `limit` bounds the journal's entries, and
--               `memory_limit` the bytes that Redis may use while the journal grows
local STATE, JOURNAL = prefix .. 'state', prefix .. 'journal'
local FINAL, RANKINGS, OPEN = prefix .. 'final', prefix .. 'rankings', prefix .. 'open'
local KEY_LIST, MISSING = prefix .. 'keys', 'MISSING '
local GENERATIONS, GENERATION_MICROS = 4, 300e6

-- tostring and .. would keep only 14 of them.
local function digits(number)
  return string.format('%d', number)
end

local function now_micros()
  local time = call('TIME')
  return time[1] * 1e6 + time[2]
end

local function position_of(stream_id)
  return tonumber(string.sub(stream_id, 1, -3))
end

-- Redis cannot tell an empty key from a deleted one, so a list says which should exist. It is asked only
-- about a key that is absent, and the script fails if that should be there.
local exists = {}
local function has_key(key)
  if exists[key] == nil then
    exists[key] = call('EXISTS', key) == 1
    if not exists[key] then
      local listed = call('SMISMEMBER', KEY_LIST, string.sub(key, #prefix + 1), 'keys')
      if listed[1] == 1 or listed[2] == 0 and call('HEXISTS', STATE, 'format') == 1 then
        error(MISSING .. (listed[1] == 1 and key or KEY_LIST), 0)
      end
    end
  end
  return exists[key]
end

-- Every write to a key on that list goes through one of these three.
local function add_to(key, command, ...)
  if not has_key(key) then
    exists[key] = true
    call('SADD', KEY_LIST, string.sub(key, #prefix + 1))
  end
  return call(command, key, ...)
end

local function remove_from(key, command, ...)
  if has_key(key) and call(command, key, ...) > 0 and call('EXISTS', key) == 0 then
    exists[key] = false
    call('SREM', KEY_LIST, string.sub(key, #prefix + 1))
  end
end

local function drop_keys(...)
  local keys = {...}
  for index, name in ipairs(keys) do
    keys[index], exists[prefix .. name] = prefix .. name, false
  end
  call('UNLINK', unpack(keys))
  call('SREM', KEY_LIST, ...)
end

local function begin_key_list()
  call('SADD', KEY_LIST, 'keys')
  call('HSET', STATE, 'format', 3)
end

-- The rankings that are not open.
local function declared_rankings()
  return has_key(RANKINGS) and call('SMEMBERS', RANKINGS) or {}
end

-- An empty journal always has room: then it is not journals that fill Redis.
local function journal_is_full(backlog, limit, memory_limit)
  return backlog >= limit or backlog > 0 and memory_limit > 0
    and tonumber(string.match(call('INFO', 'memory'), 'used_memory:(%d+)')) >= memory_limit
end

local function seen_key(generation)
  return prefix .. 'seen:' .. generation
end

-- Whether only the ledger can tell a retry, and the caller has not asked it.
local function must_ask_ledger(lacks_ids_until)
  return lacks_ids_until and not args.asked and now_micros() < tonumber(lacks_ids_until)
end

-- The packed first uses of those digests that are remembered.
local function recall(generation, digests)
  local first_uses = {}
  for older = math.max(generation - GENERATIONS + 1, 0), generation do
    for index, first_use in ipairs(call('HMGET', seen_key(older), unpack(digests))) do
      first_uses[digests[index]] = first_use or first_uses[digests[index]]
    end
  end
  return first_uses
end

-- Admits a change that was computed from the ledger, unless anything it relied on has moved since.
local function passes_fence()
  local fence, state = args.fence, call('HMGET', STATE, 'epoch', 'token', 'persisted')
  if fence.run_id ~= current_run_id() or fence.epoch ~= tonumber(state[1])
      or fence.token ~= tonumber(state[2]) or fence.position < tonumber(state[3]) then
    return false
  end
  call('HINCRBY', STATE, 'token', 1)
  return true
end

local function raise_pruned_before(time)
  if time > (tonumber(call('HGET', STATE, 'pruned_before')) or 0) then
    call('HSET', STATE, 'pruned_before', digits(time))
  end
end

local function drop_ranking(name)
  -- Format 1 kept `times` in the place of `details`, and each partition had a set `banned`.
  drop_keys('scores:' .. name, 'details:' .. name, 'levels:' .. name, 'reached:' .. name, 'times:' .. name)
  local window = string.match(name, '^([^/]*)/$')
  if window then
    drop_ranking(name .. '~')
    drop_keys('memberships:' .. window, 'more_memberships:' .. window, 'team_sums:' .. window, 'groups:' .. window)
  end
  remove_from(RANKINGS, 'SREM', name)
end

-- A few of those in a range of names, since Redis serves nobody else meanwhile. True if more may be left.
local function drop_some_open_rankings(from, to)
  local names = has_key(OPEN) and call('ZRANGEBYLEX', OPEN, from, to, 'LIMIT', 0, 300) or {}
  for _, name in ipairs(names) do
    drop_ranking(name)
    remove_from(OPEN, 'ZREM', name)
  end
  return #names == 300
end

-- All but the state, once the open rankings are gone.
local function drop_contents()
  for _, name in ipairs(declared_rankings()) do
    drop_ranking(name)
  end
  call('UNLINK', FINAL, KEY_LIST, JOURNAL, prefix .. 'banned')
  local generation = tonumber(call('HGET', STATE, 'generation')) or 0
  for older = generation - GENERATIONS + 1, generation do
    call('UNLINK', seen_key(older))
  end
end

-- Redis cannot roll back, so after a script has failed nothing here is trusted but the journal.
local only_reads = false
on_fault = function(message)
  if only_reads and not string.find(message, 'WRONGTYPE') and not string.find(message, MISSING) then
    return
  end
  call('DEL', STATE)
  call('HSET', STATE, 'damage', message)
  if call('TYPE', JOURNAL).ok ~= 'stream' then
    call('DEL', JOURNAL)
  end
end
