-- args: users and foreign, as `look_up` takes them; profiles; catalog
return look_up(args.users, args.foreign)
