-- Declares the cache complete, unless Redis was emptied or restarted while it was loading.
-- args: stamp
local run_id = current_run_id()
if call('GET', prefix .. 'stamp') == args.stamp and string.sub(args.stamp, 1, #run_id) == run_id then
  call('SET', prefix .. 'stamp', run_id)
end
