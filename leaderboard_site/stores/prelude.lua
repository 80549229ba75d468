-- Starts every script. KEYS[1] is the prefix of its keys and ARGV[1] its arguments, as MessagePack.
-- Replies are MessagePack too: unlike cjson and tostring, it keeps every digit of a 53-bit integer.
local call, pack = redis.call, cmsgpack.pack
local prefix = KEYS[1]
local args = cmsgpack.unpack(ARGV[1])

-- Differs after every restart and failover, so data stamped with it cannot come from an old snapshot.
local function current_run_id()
  local info = call('INFO', 'server')
  local _, label_end = string.find(info, 'run_id:', 1, true)
  return string.sub(info, label_end + 1, label_end + 40)
end
