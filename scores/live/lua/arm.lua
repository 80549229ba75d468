-- Declares the partition in step with SQL, for as long as this Redis process lives.
-- args:  fence, settling, durable, limit
-- reply: nil if fenced out
if not passes_fence() then
  return false
end
call('HSET', STATE, 'run_id', args.fence.run_id, 'built', 1, 'durable', args.durable, 'limit', args.limit)
if args.settling then
  call('HSET', STATE, 'settling', 1)
else
  call('HDEL', STATE, 'settling')
end
return true
