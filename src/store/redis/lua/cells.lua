-- Reading cells; read.lua and commit.lua start with this.
--
-- ARGV[1] is the shape: letters that say what comes next. ARGV[2] is how many of KEYS are plain
-- strings; those come first, so that one MGET reads them. Other keys and arguments follow in the
-- order in which the shape uses them. `Kind` in keys.rs lists the letters.
local KEYS, ARGV, call = KEYS, ARGV, redis.call
local shape, string_count = ARGV[1], tonumber(ARGV[2])
local STRING, MONTH, RECEIPT, RECEIPTS, SLOT, ACCOUNT_FIELD = string.byte('smrRba', 1, -1)
-- A packed account that is too long for a small hash leaves this in its place.
local MOVED_OUT = '\255'
-- Lua can unpack only so many values at once. Even, so that no pair is split.
local SLICE = 4000

-- The list that `slice` gives of the positions from 1 to `count`, a part at a time.
local function in_slices(count, slice)
  local all = count > 0 and slice(1, math.min(count, SLICE)) or {}
  for first = SLICE + 1, count, SLICE do
    local part = slice(first, math.min(count, first + SLICE - 1))
    for index = 1, #part do all[first + index - 1] = part[index] end
  end
  return all
end

local letters = in_slices(#shape, function(first, last) return { string.byte(shape, first, last) } end)
local strings = in_slices(string_count, function(first, last) return call('MGET', unpack(KEYS, first, last)) end)

local string_at, key_at, arg_at = 0, string_count, 2

local function next_key()
  key_at = key_at + 1
  return KEYS[key_at]
end

local function next_arg()
  arg_at = arg_at + 1
  return ARGV[arg_at]
end

-- Returns the next cell's value (false for none), its key, its place within that key, and the key
-- that holds it when it has moved out.
local function read(kind)
  if kind == STRING or kind == MONTH then
    string_at = string_at + 1
    return strings[string_at], KEYS[string_at]
  end
  local key = next_key()
  if kind == SLOT then
    local offset = next_arg()
    local days = call('BITFIELD_RO', key, 'GET', 'u31', offset)[1]
    return days ~= 0 and struct.pack('>I4', days * 2), key, offset
  elseif kind == ACCOUNT_FIELD then
    local field, own_key = next_arg(), next_key()
    local value = call('HGET', key, field)
    return value == MOVED_OUT and call('GET', own_key) or value, key, field, own_key
  elseif kind == RECEIPT then
    local field = next_arg()
    return call('HGET', key, field), key, field
  elseif kind == RECEIPTS then
    return table.concat(call('HVALS', key)), key
  end
  local trimmed = call('HGET', key, '') or 0
  return struct.pack('>I8', trimmed + call('LLEN', next_key()))
end
