-- Reads or trims event logs. Its list is like one of commands, with the name of an operation below,
-- a partition's cursors, the number of its events' key, and the operation's arguments:
--
--   { 5, 'entries', 2, 3, '40', '50' }   reads the 41st to the 50th event of KEYS[3]
--
-- The hash of cursors holds each consumer's and, under the empty name, how many events have been
-- trimmed: the list's first event has the position after that.
local operations = {}

local function trimmed_count(cursors)
  return tonumber(call('HGET', cursors, '') or 0)
end

local function trim(cursors, events)
  local trimmed = trimmed_count(cursors)
  local tail, all = trimmed + call('LLEN', events), call('HGETALL', cursors)
  for at = 1, #all, 2 do
    if all[at] ~= '' then tail = math.min(tail, tonumber(all[at + 1])) end
  end
  call('LTRIM', events, tail - trimmed, -1)
  call('HSET', cursors, '', tail)
  return tail
end

function operations.entries(cursors, events, after, last)
  local trimmed = trimmed_count(cursors)
  after, last = math.max(tonumber(after), trimmed), tonumber(last)
  return { after, last > after and call('LRANGE', events, after - trimmed, last - trimmed - 1) or {} }
end

function operations.create(cursors, events, consumer)
  call('HSETNX', cursors, consumer, trimmed_count(cursors) + call('LLEN', events))
  return trim(cursors, events)
end

function operations.advance(cursors, events, consumer, position, event_start)
  local cursor, index = call('HGET', cursors, consumer), position - trimmed_count(cursors) - 1
  if cursor and tonumber(position) > tonumber(cursor) and index < call('LLEN', events) then
    local event = call('LINDEX', events, index)
    if string.sub(event, 1, #event_start) == event_start then call('HSET', cursors, consumer, position) end
  end
  return trim(cursors, events)
end

function operations.delete(cursors, events, consumer)
  call('HDEL', cursors, consumer)
  return trim(cursors, events)
end

local steps, replies = cmsgpack.unpack(ARGV[2]), { header }
for last, first in next_command, steps, 0 do
  local cursors, events = steps[first + 1], KEYS[steps[first + 2]]
  replies[#replies + 1] = operations[steps[first]](cursors, events, unpack(steps, first + 3, last))
end
-- WAIT covers only what its own connection has written, and all that came before it.
if ARGV[3] == 'confirm' then call('SET', KEYS[1], header) end
return replies
