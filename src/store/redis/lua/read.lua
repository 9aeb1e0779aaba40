-- Reads one cell for each letter of the shape, all as one snapshot.
local values = {}
for index = 1, #letters do
  values[index] = read(letters[index])
end
return values
