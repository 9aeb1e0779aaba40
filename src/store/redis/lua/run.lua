-- Runs a list of commands, all at one moment, and returns the header and then their replies.
local commands, replies = cmsgpack.unpack(ARGV[2]), { header }
for last, first in next_command, commands, 0 do
  replies[#replies + 1] = call(unpack(commands, first, last))
end
return replies
