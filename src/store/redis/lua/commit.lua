-- Stores a whole batch of commits, or none of it. daybit has already turned the batch into a few
-- large commands (batch.rs). If a guard fails, it sends the batch again without that commit.
--
-- Say that ann checks in again, and bob for the first time. With keys in place of their numbers:
--
--   lookups    MGET ann:account ann:202503 bob:account bob:202503
--   expected   'old account', 'old days', false, false
--   vacancies  EXISTS bob:202503
--   writes     MSET ann:account '...' bob:account '...' bob:202503 '...'
--              HINCRBY counters 20250310 2
--   rewrites   ann:202503, 'new days'
--
-- The reply is { header, is stored, has consumers, conflicts, misfits }. Had another server just
-- checked bob in, it would be { header, 0, 0, { 3, 4 }, {} }: the 3rd and 4th guards failed.
local
  lookups, expected, -- Commands that read the guarded cells, and each value that they must give.
  vacancies, -- Months that are about to be written, and may be another program's list or hash.
  rights, -- A sample of each command that could fail for want of a right. They are not run.
  writes,
  rewrites, -- Keys and values of months whose TTL, which another program may have set, must stay.
  shelvings, lifetimes, -- HSETs of records, and for each the writer's clock and the seconds to live.
  sweeps, -- Months to delete if they exist: a first and a last key, and their slot if they are packed.
  appends -- RPUSHes of events.
  = cmsgpack.unpack(ARGV[2])
local memo_key, cursors_key = KEYS[2], KEYS[3]
local expected_header, batch, memo_seconds, events = ARGV[3], ARGV[4], ARGV[5], ARGV[6]
local RECORDS_SAMPLED = '5'

local has_consumers = events ~= 'none' and call('HLEN', cursors_key) > 1
local conflicts, misfits = {}, {}

-- The memo is written every time, since WAIT covers only what its own connection has written.
local function conclude(outcome)
  call('SET', memo_key, batch .. ' ' .. outcome, 'EX', memo_seconds)
  return { header, outcome == 'stored' and 1 or 0, has_consumers and 1 or 0, conflicts, misfits }
end

-- A batch that is sent again, because its reply was lost, has the outcome that it first had.
local last_batch, last_outcome = string.match(call('GET', memo_key) or '0 none', '^(%d+) (.*)$')
if last_batch == batch then
  return conclude(last_outcome)
elseif tonumber(last_batch) > tonumber(batch) then
  return redis.error_reply('ERR the sender has given up on this batch')
end

-- Scripts do not roll back, so everything is checked before the first write.
local guard = 0
for last, first in next_command, lookups, 0 do
  local values = call(unpack(lookups, first, last))
  for at = 1, #values do
    if values[at] ~= expected[guard + at] then conflicts[#conflicts + 1] = guard + at end
  end
  guard = guard + #values
end

local vacancy = 0
for last, first in next_command, vacancies, 0 do
  if call(unpack(vacancies, first, last)) > 0 then
    for at = first + 1, last do
      local kind = call('TYPE', vacancies[at]).ok
      if kind ~= 'none' and kind ~= 'string' then misfits[#misfits + 1] = vacancy + at - first end
    end
  end
  vacancy = vacancy + last - first
end

local is_misinformed = header ~= expected_header or (has_consumers and events == 'left out')
if is_misinformed or #conflicts > 0 or #misfits > 0 then return conclude('refused') end

for last, first in next_command, rights, 0 do
  if not redis.acl_check_cmd(unpack(rights, first, last)) then
    return redis.error_reply('NOPERM the Redis user may not run ' .. rights[first])
  end
end

local reply = conclude('stored')

for last, first in next_command, writes, 0 do
  call(unpack(writes, first, last))
end
for at = 1, #rewrites, 2 do
  call('SET', KEYS[rewrites[at]], rewrites[at + 1], 'KEEPTTL')
end
if has_consumers then
  for last, first in next_command, appends, 0 do
    call(unpack(appends, first, last))
  end
end

-- A hash's fields cannot expire by themselves, so each new record drops a few that are past their
-- time, and the hash expires with its last one.
local lifetime = 0
-- The ACL that the manual gives does not allow TIME.
local redis_clock = #shelvings > 0 and call('EXPIRETIME', memo_key) - memo_seconds
for last, first in next_command, shelvings, 0 do
  local key, writer_clock, seconds = shelvings[first + 1], lifetimes[lifetime + 1], lifetimes[lifetime + 2]
  lifetime = lifetime + 2
  local is_new = call('EXISTS', key) == 0
  local added = call(unpack(shelvings, first, last))
  if not seconds then
    call('PERSIST', key)
  else
    -- GT leaves a permanent hash as it is.
    call('EXPIRE', key, seconds, is_new and 'NX' or 'GT')
  end
  if added > 0 and not is_new then
    local now = math.min(tonumber(writer_clock), redis_clock)
    local sample = call('HRANDFIELD', key, RECORDS_SAMPLED, 'WITHVALUES')
    for at = 1, #sample, 2 do
      local record = sample[at + 1]
      if #record >= 8 and struct.unpack('>i8', record) < now then call('HDEL', key, sample[at]) end
    end
  end
end

local thinned_pages = {}
for sweep = 1, #sweeps, 3 do
  local first, last, offset = unpack(sweeps, sweep, sweep + 2)
  if call('EXISTS', unpack(KEYS, first, last)) > 0 then
    for at = first, last do
      local key = KEYS[at]
      local is_bitmap = call('TYPE', key).ok == 'string'
      if is_bitmap and not offset then
        call('UNLINK', key)
      elseif is_bitmap and call('BITFIELD', key, 'SET', 'u31', offset, '0')[1] ~= 0 then
        thinned_pages[key] = true
      end
    end
  end
end
for key in pairs(thinned_pages) do
  if call('BITPOS', key, '1') == -1 then call('UNLINK', key) end
end

return reply
