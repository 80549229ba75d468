-- Ends the asking of the ledger, unless another rebuild has dropped the restored ids again.
-- args:  epoch
if tonumber(call('HGET', STATE, 'epoch')) == args.epoch then
  call('HDEL', STATE, 'lacks_ids_until')
end
return true
