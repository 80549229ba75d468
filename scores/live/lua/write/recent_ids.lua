-- Looks for the first uses of event ids, and may remember some for ids that have none.
-- args:  digests; first_uses, a list parallel to them (optional); forget (drop these ids instead); asked (the ledger)
-- reply: nil if the partition has no state, 0 if the ledger must be asked first, else each id's first use or false
local generation = tonumber(call('HGET', STATE, 'generation'))
if not generation then
  return false
end
if must_ask_ledger(call('HGET', STATE, 'lacks_ids_until')) then
  return 0
end
local known, found = recall(generation, args.digests), {}
for index, digest in ipairs(args.digests) do
  found[index] = known[digest] and cmsgpack.unpack(known[digest]) or false
  if args.forget then
    call('HDEL', seen_key(generation), digest)
  elseif args.first_uses and not known[digest] then
    known[digest] = pack(args.first_uses[index])
    call('HSET', seen_key(generation), digest, known[digest])
  end
end
return pack(found)
