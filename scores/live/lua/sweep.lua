-- One step of a scan for what the ledger did not put there.
-- args:  ranking; set, one of scores, levels and banned; cursor; write (false only reports)
-- reply: the next cursor, the users met, and how many members disagreed with the ranking's other sets
if args.set == 'banned' then
  local page = call('SSCAN', BANNED, args.cursor, 'COUNT', 900)
  return pack({page[1], page[2], 0})
end

local ranking = ranking_named(args.ranking)
local page = call('ZSCAN', ranking[args.set], args.cursor, 'COUNT', 900)
local users, faults = {}, 0

local function mend(...)
  faults = faults + 1
  if args.write then
    call(...)
  end
end

for index = 1, #page[2], 2 do
  local member, key = page[2][index], tonumber(page[2][index + 1])
  if args.set == 'levels' then
    if member ~= digits(key) or call('ZCOUNT', ranking.scores, key, key) == 0 then
      mend('ZREM', ranking.levels, member)
    end
  elseif by_time and member ~= member_of(user_of(member), select(2, get_entry(ranking, user_of(member)))) then
    mend('ZREM', ranking.scores, member)
  else
    users[#users + 1] = user_of(member)
    if dense and not call('ZSCORE', ranking.levels, digits(key)) then
      mend('ZADD', ranking.levels, key, digits(key))
    end
  end
end
return pack({page[1], users, faults})
