-- Every script but swap.lua and set_up.lua starts with this.
--
-- KEYS[1] is the shard's header, and ARGV[1] is how this store's headers start. Every reply starts
-- with the header, and is only that if the store has been emptied or replaced.
--
-- ARGV[2] holds the script's lists, in MessagePack, since one argument costs Redis less than many.
-- In a list of commands, each one's length comes before its words, and a key is its place in KEYS:
--
--   { 3, 'MGET', 2, 3,   3, 'HMGET', 4, '17' }   is   MGET KEYS[2] KEYS[3]   HMGET KEYS[4] 17
local KEYS, ARGV, call, unpack = KEYS, ARGV, redis.call, unpack

local header = call('GET', KEYS[1])
if string.sub(header or '', 1, #ARGV[1]) ~= ARGV[1] then return { header } end

-- How far apart the keys are, in the commands that have several.
local KEY_STEP = { MGET = 1, EXISTS = 1, UNLINK = 1, MSET = 2 }

-- For `for last, first in next_command, list, 0 do`. Puts in the keys of the command that follows
-- the position `after`, and returns the positions of its last and first words.
local function next_command(list, after)
  local length = list[after + 1]
  if not length then return nil end
  local first, last = after + 2, after + 1 + length
  for at = first + 1, last, KEY_STEP[list[first]] or length do list[at] = KEYS[list[at]] end
  return last, first
end

