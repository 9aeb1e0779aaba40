-- Reads or trims event logs. KEYS has a consumers hash and an events list for each partition, and
-- ARGV[1] names the operation, which takes two further arguments for each.
--
-- The hash holds each consumer's cursor and, under the empty name, how many events have been
-- trimmed: the list's first event has the position after that.
local call, operations = redis.call, {}

local function trimmed_count(consumers)
  return tonumber(call('HGET', consumers, '') or 0)
end

function operations.state(consumers, events)
  return { call('LLEN', events), call('HGETALL', consumers) }
end

function operations.entries(consumers, events, after, last)
  local trimmed = trimmed_count(consumers)
  after, last = math.max(tonumber(after), trimmed), tonumber(last)
  return { after, last > after and call('LRANGE', events, after - trimmed, last - trimmed - 1) or {} }
end

function operations.move(consumers, events, consumer, target)
  local trimmed = trimmed_count(consumers)
  local head, cursor = trimmed + call('LLEN', events), tonumber(call('HGET', consumers, consumer))
  if target == 'delete' then
    call('HDEL', consumers, consumer)
  elseif target == 'create' then
    call('HSET', consumers, consumer, cursor or head)
  elseif cursor then
    call('HSET', consumers, consumer, math.max(cursor, math.min(tonumber(target), head)))
  end
  local tail, cursors = head, call('HGETALL', consumers)
  for index = 1, #cursors, 2 do
    if cursors[index] ~= '' then tail = math.min(tail, tonumber(cursors[index + 1])) end
  end
  call('LTRIM', events, tail - trimmed, -1)
  -- Written even when unchanged, since WAIT covers only what its own connection has written.
  call('HSET', consumers, '', tail)
  return tail
end

local results = {}
for index = 2, #KEYS, 2 do
  results[index / 2] = operations[ARGV[1]](KEYS[index - 1], KEYS[index], ARGV[index], ARGV[index + 1])
end
return results
