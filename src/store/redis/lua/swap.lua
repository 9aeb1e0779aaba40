-- Sets a key if it still holds ARGV[1] (empty for nothing), and returns the value that stands.
if (redis.call('GET', KEYS[1]) or '') == ARGV[1] then
  redis.call('SET', KEYS[1], ARGV[2])
end
return redis.call('GET', KEYS[1])
