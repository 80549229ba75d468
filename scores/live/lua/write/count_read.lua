-- args:  reads, to add; seconds, for which the count lasts if it is new
-- reply: the reads so far, and the seconds left
local key = prefix .. 'count'
local reads = call('INCRBY', key, args.reads)
call('EXPIRE', key, args.seconds, 'NX')
return {reads, call('TTL', key)}
