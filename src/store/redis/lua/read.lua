-- Reads one cell for each letter of the shape, all as one snapshot.
local values = {}
for index = 1, #shape do
  values[index] = read(string.byte(shape, index))
end
return values
