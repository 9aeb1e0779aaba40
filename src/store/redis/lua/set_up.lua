-- Gives a shard the header ARGV[1] unless it has one, and returns the header that stands.
--
-- In an upgrade from format 1, further KEYS follow the header's, two for each partition: where its
-- cursors were, and where they belong. A string is left in their old place. A server of format 1
-- looks there before every write, and so fails before it has changed anything.
local call = redis.call
local header = call('GET', KEYS[1])
if not header then
  for at = 2, #KEYS, 2 do
    if call('TYPE', KEYS[at]).ok == 'hash' then call('COPY', KEYS[at], KEYS[at + 1], 'REPLACE') end
    call('SET', KEYS[at], 'closed to daybit servers of format 1')
  end
  header = ARGV[1]
end
-- Written even if it is unchanged, so that a WAIT which follows covers it.
call('SET', KEYS[1], header)
return header
