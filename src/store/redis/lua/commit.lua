-- Applies a batch of commits, each if its guards hold, and returns a letter for each (S stored,
-- C conflict, T a key of another type) and then y or n for whether there are consumers. No two
-- commits of a batch are for one user.
--
-- The shape has three letters an edit (kind, guard, action), `v` for an event and `;` at the end of
-- a commit. The last two keys are a consumers hash and the sender's memo. The last three arguments
-- are 1 if the batch has its events, the batch's number, and the seconds for which to keep the memo.
local NIL, EQUAL, KEEP, PUT, EVENT, END = string.byte('nekpv;', 1, -1)
local PAGE_LAST_BYTE, SMALL_HASH_VALUE_BYTES, RECEIPTS_SAMPLED = 16377, 64, 4
local memo_key, consumers_key = KEYS[#KEYS], KEYS[#KEYS - 1]
local has_events, batch, memo_seconds = ARGV[#ARGV - 2] == '1', ARGV[#ARGV - 1], ARGV[#ARGV]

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
if has_consumers and not has_events then return 'y' end

-- Scripts do not roll back, so the writes are only listed until everything has been checked.
local sets, set_count, commands, command_count, new_months, new_month_count
-- Pages that exist, and receipt hashes that the batch has met.
local is_known, thinned_pages = {}, {}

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
  -- GT takes a key with no TTL as living for ever.
  if #sample == 0 then later { 'EXPIRE', key, seconds, 'NX' } end
  if #sample > 0 or is_known[key] then later { 'EXPIRE', key, seconds, 'GT' } end
  is_known[key] = true
end

local function put(kind, value, current, key, place, own_key)
  if kind == MONTH then
    later { 'SET', key, value, 'KEEPTTL' }
  elseif kind == SLOT then
    -- A page that is left to grow takes twice the memory.
    if not (current or is_known[key]) then
      is_known[key] = call('EXISTS', key) == 1
      if not is_known[key] then later { 'SETRANGE', key, PAGE_LAST_BYTE, '\0' } end
    end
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
  local verdicts, verdict_count, verdict, at, length = {}, 0, 'S', 1, #letters
  local kept_sets, kept_commands, kept_months = 0, 0, 0
  while at <= length do
    local kind = letters[at]
    if kind == END then
      if verdict == 'S' then
        kept_sets, kept_commands, kept_months = set_count, command_count, new_month_count
      else
        set_count, command_count, new_month_count = kept_sets, kept_commands, kept_months
      end
      verdict_count = verdict_count + 1
      verdicts[verdict_count], verdict, at = verdict, 'S', at + 1
    elseif kind == EVENT then
      local key, event = next_key(), next_arg()
      if has_consumers then later { 'RPUSH', key, event } end
      at = at + 1
    else
      local guard, action = letters[at + 1], letters[at + 2]
      local current, key, place, own_key = read(kind)
      if (guard == NIL and current) or (guard == EQUAL and current ~= next_arg()) then verdict = 'C' end
      if action ~= PUT then
        if action ~= KEEP and current then delete(kind, key, place, own_key) end
      elseif kind == STRING or (kind == MONTH and not current) then
        -- These have no TTL to keep, so one MSET writes them all.
        arg_at = arg_at + 1
        sets[set_count + 1] = key
        sets[set_count + 2] = ARGV[arg_at]
        set_count = set_count + 2
        if kind == MONTH then
          if check_types and call('EXISTS', key) == 1 then verdict = 'T' end
          new_month_count = new_month_count + 1
          new_months[new_month_count] = key
        end
      else
        put(kind, next_arg(), current, key, place, own_key)
      end
      at = at + 3
    end
  end
  return table.concat(verdicts) .. (has_consumers and 'y' or 'n')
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
