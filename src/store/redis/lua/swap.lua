-- Sets a key to ARGV[2] if it still holds ARGV[1] (empty for nothing), and returns the value that
-- stands. That is written even if it is unchanged, so that a WAIT which follows covers it.
local value = redis.call('GET', KEYS[1])
if (value or '') == ARGV[1] then value = ARGV[2] end
if value then redis.call('SET', KEYS[1], value) end
return value
