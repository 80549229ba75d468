-- args: profiles, each [user, name set at, name, avatar set at, avatar]
for _, profile in ipairs(args.profiles) do
  write_profile(prefix, unpack(profile, 1, 5))
end
