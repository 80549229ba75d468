-- Starts an epoch with empty rankings. Remembered event ids are restored from the ledger afterwards.
-- args:  epoch, position and token (the checkpoint's); head (the ledger's greatest position); lacks_ids_until
-- reply: nil if a later epoch has begun, or the partition may hold events that the ledger lacks; 0 to be run again
local state = call('HMGET', STATE, 'epoch', 'run_id', 'head')
if (tonumber(state[1]) or 0) >= args.epoch or state[2] or call('XLEN', JOURNAL) > 0 then
  return false
end
if drop_some_open_rankings('-', '+') then
  return 0
end
drop_contents()
local head = digits(math.max(tonumber(state[3]) or 0, args.position, args.head))
call('DEL', STATE)
call('HSET', STATE, 'epoch', args.epoch, 'head', head, 'began_at', head, 'persisted', digits(args.position),
  'token', args.token, 'confirmed', args.token, 'generation', 0, 'rotated_at', digits(now_micros()),
  'lacks_ids_until', digits(args.lacks_ids_until))
begin_key_list()
return true
