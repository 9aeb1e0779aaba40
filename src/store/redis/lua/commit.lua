-- Applies a batch of commits, each if its guards hold, and returns a letter for each: S stored,
-- C conflict, T a key of another type. No two commits of a batch are for one user.
--
-- The shape has three letters an edit (kind, guard, action), `v` for an event and `;` at the end of
-- a commit. The last two keys are the sender's memo and a consumers hash; the last two arguments
-- are the batch's number and the seconds for which to keep the memo.
local NIL, EQUAL, KEEP, PUT, EVENT, END = string.byte('nekpv;', 1, -1)
local PAGE_LAST_BYTE, SMALL_HASH_VALUE_BYTES, RECEIPTS_SAMPLED = 16377, 64, 4
local memo_key, consumers_key = KEYS[#KEYS], KEYS[#KEYS - 1]
local batch, memo_seconds = ARGV[#ARGV - 1], ARGV[#ARGV]
local byte = string.byte

-- A batch that is sent again, because its reply was lost, gets its first answer.
local last_batch, last_verdicts = string.match(call('GET', memo_key) or '0:', '^(%d+):(.*)$')
if last_batch == batch then
  -- WAIT covers only what its own connection has written.
  call('SET', memo_key, batch .. ':' .. last_verdicts, 'EX', memo_seconds)
  return last_verdicts
elseif tonumber(last_batch) > tonumber(batch) then
  return redis.error_reply('ERR the sender has given up on this batch')
end

local has_consumers = call('HLEN', consumers_key) > 1

-- Scripts do not roll back, so the writes are only listed until everything has been checked.
local sets, set_count, commands, command_count, new_months, new_month_count
local thinned_pages = {}

local function later(command)
  command_count = command_count + 1
  commands[command_count] = command
end

local function put_receipt(key, field, value)
  local now = tonumber(next_arg())
  -- Fields cannot expire by themselves, so each write drops a few that are past their time.
  local sample = call('HRANDFIELD', key, RECEIPTS_SAMPLED, 'WITHVALUES')
  for index = 1, #sample, 2 do
    if struct.unpack('>I8', sample[index + 1]) < now then later { 'HDEL', key, sample[index] } end
  end
  local seconds = math.max(struct.unpack('>I8', value) - now, 1)
  later { 'HSET', key, field, value }
  later { 'EXPIRE', key, seconds, 'NX' }
  later { 'EXPIRE', key, seconds, 'GT' }
end

local function put(kind, current, key, place, own_key)
  local value = next_arg()
  if kind == MONTH and current then
    later { 'SET', key, value, 'KEEPTTL' }
  elseif kind == MONTH or kind == STRING then
    sets[set_count + 1], sets[set_count + 2], set_count = key, value, set_count + 2
    if kind == MONTH then
      new_month_count = new_month_count + 1
      new_months[new_month_count] = key
    end
  elseif kind == SLOT then
    -- A page that is left to grow takes twice the memory.
    if not current and call('EXISTS', key) == 0 then later { 'SETRANGE', key, PAGE_LAST_BYTE, '\0' } end
    later { 'BITFIELD', key, 'SET', 'u31', place, math.floor(struct.unpack('>I4', value) / 2) }
  elseif kind == RECEIPT then
    put_receipt(key, place, value)
  elseif #value > SMALL_HASH_VALUE_BYTES then
    later { 'SET', own_key, value }
    later { 'HSET', key, place, MOVED_OUT }
  else
    if current and #current > SMALL_HASH_VALUE_BYTES then later { 'DEL', own_key } end
    later { 'HSET', key, place, value }
  end
end

local function delete(kind, key, place, own_key)
  if kind == SLOT then
    later { 'BITFIELD', key, 'SET', 'u31', place, 0 }
    thinned_pages[key] = true
  elseif place then
    later { 'HDEL', key, place }
    if own_key then later { 'DEL', own_key } end
  else
    later { 'DEL', key }
  end
end

-- Lists the writes of each commit whose guards hold. MGET reads a list or a hash as nothing, so
-- with `check_types` each month that is to be created is first looked for.
local function plan(check_types)
  string_at, key_at, arg_at = 0, string_count, 2
  sets, set_count, commands, command_count, new_months, new_month_count = {}, 0, {}, 0, {}, 0
  local verdicts, verdict, at, length = {}, 'S', 1, #shape
  local kept_sets, kept_commands, kept_months = 0, 0, 0
  while at <= length do
    local kind, guard, action = byte(shape, at, at + 2)
    if kind == END then
      if verdict == 'S' then
        kept_sets, kept_commands, kept_months = set_count, command_count, new_month_count
      else
        set_count, command_count, new_month_count = kept_sets, kept_commands, kept_months
      end
      verdicts[#verdicts + 1], verdict, at = verdict, 'S', at + 1
    elseif kind == EVENT then
      local key, event = next_key(), next_arg()
      if has_consumers then later { 'RPUSH', key, event } end
      at = at + 1
    else
      local current, key, place, own_key = read(kind)
      if (guard == NIL and current) or (guard == EQUAL and current ~= next_arg()) then verdict = 'C' end
      if action == PUT then
        if check_types and kind == MONTH and not current and call('EXISTS', key) == 1 then verdict = 'T' end
        put(kind, current, key, place, own_key)
      elseif action ~= KEEP and current then
        delete(kind, key, place, own_key)
      end
      at = at + 3
    end
  end
  return table.concat(verdicts)
end

local verdicts = plan(false)
for first = 1, new_month_count, SLICE do
  if call('EXISTS', unpack(new_months, first, math.min(new_month_count, first + SLICE - 1))) > 0 then
    verdicts = plan(true)
    break
  end
end

later { 'SET', memo_key, batch .. ':' .. verdicts, 'EX', memo_seconds }
local permitted = {}
for index = 1, command_count do
  local name = commands[index][1]
  permitted[name] = permitted[name] or redis.acl_check_cmd(unpack(commands[index]))
  if not permitted[name] then return redis.error_reply('NOPERM the Redis user may not run ' .. name) end
end

for first = 1, set_count, SLICE do
  call('MSET', unpack(sets, first, math.min(set_count, first + SLICE - 1)))
end
for index = 1, command_count do
  call(unpack(commands[index]))
end
for key in pairs(thinned_pages) do
  if call('BITPOS', key, 1) == -1 then call('DEL', key) end
end
return verdicts
