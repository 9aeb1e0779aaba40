-- Applies a batch of commits, each if its guards hold, and returns a letter for each (S stored,
-- C conflict, T a key of another type) and then y or n for whether there are consumers. No two
-- commits of a batch are for one user.
--
-- The shape has three letters an edit (kind, guard, action), or `c` for one that creates a string;
-- `v` for an event; and `;` at the end of a commit. The last two keys are a consumers hash and the
-- sender's memo. The last three arguments are 1 if the batch has its events, the batch's number, and
-- the seconds for which to keep the memo.

local NIL, EQUAL, KEEP, PUT, CREATE, EVENT, END = string.byte('nekpcv;', 1, -1)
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
local creates, create_count, sets, set_count, commands, command_count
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

-- Lists the writes of each commit whose guards hold. Unless it is `wary`, it takes the keys that are
-- to be created to be free.
local function plan(wary)
  string_at, key_at, arg_at = 0, string_count, 2
  creates, create_count, sets, set_count, commands, command_count = {}, 0, {}, 0, {}, 0
  local verdicts, verdict_count, verdict, at, length = {}, 0, 'S', 1, #letters
  local kept_creates, kept_sets, kept_commands = 0, 0, 0
  while at <= length do
    local kind = letters[at]
    at = at + 1
    if kind == END then
      if verdict == 'S' then
        kept_creates, kept_sets, kept_commands = create_count, set_count, command_count
      else
        create_count, set_count, command_count = kept_creates, kept_sets, kept_commands
      end
      verdict_count = verdict_count + 1
      verdicts[verdict_count], verdict = verdict, 'S'
    elseif kind == CREATE then
      key_at, arg_at, create_count = key_at + 1, arg_at + 1, create_count + 2
      creates[create_count - 1] = KEYS[key_at]
      creates[create_count] = ARGV[arg_at]
      local found = wary and call('TYPE', KEYS[key_at]).ok
      if found and found ~= 'none' then verdict = found == 'string' and 'C' or 'T' end
    elseif kind == EVENT then
      local key, event = next_key(), next_arg()
      if has_consumers then later { 'RPUSH', key, event } end
    else
      local guard, action = letters[at], letters[at + 1]
      at = at + 2
      local current, key, place, own_key = read(kind)
      if (guard == NIL and current) or (guard == EQUAL and current ~= next_arg()) then verdict = 'C' end
      if action ~= PUT then
        if action ~= KEEP and current then delete(kind, key, place, own_key) end
      elseif kind == STRING then
        -- These have no TTL to keep, so one MSET writes them all.
        arg_at, set_count = arg_at + 1, set_count + 2
        sets[set_count - 1] = key
        sets[set_count] = ARGV[arg_at]
      else
        put(kind, next_arg(), current, key, place, own_key)
      end
    end
  end
  verdicts = table.concat(verdicts) .. (has_consumers and 'y' or 'n')
  later { 'SET', memo_key, batch .. ':' .. verdicts, 'EX', memo_seconds }
  return verdicts
end

local function check_rights()
  local permitted = {}
  local function check(command)
    local name = command[1]
    permitted[name] = permitted[name] or redis.acl_check_cmd(unpack(command))
    if not permitted[name] then error(redis.error_reply('NOPERM the Redis user may not run ' .. name)) end
  end
  if set_count > 0 then check { 'MSET', sets[1], sets[2] } end
  for index = 1, command_count do check(commands[index]) end
end

-- Returns false if MSETNX finds that one of its keys exists, and so writes none.
local function write_pairs(command, list, count)
  for first = 1, count, SLICE do
    if call(command, unpack(list, first, math.min(count, first + SLICE - 1))) == 0 then return false end
  end
  return true
end

local verdicts = plan(false)
check_rights()
-- One MSETNX is the last check and the first write together. Several could fail part way.
if create_count > SLICE or not write_pairs('MSETNX', creates, create_count) then
  verdicts = plan(true)
  check_rights()
  write_pairs('MSETNX', creates, create_count)
end
write_pairs('MSET', sets, set_count)
for index = 1, command_count do
  call(unpack(commands[index]))
end
for key in pairs(thinned_pages) do
  if call('BITPOS', key, 1) == -1 then call('DEL', key) end
end
return verdicts
