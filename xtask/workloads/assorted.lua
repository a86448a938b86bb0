-- Calls, tables, strings, floats and garbage, in roughly equal parts.

local function ackermann(m, n)
  if m == 0 then return n + 1 end
  return ackermann(m - 1, n == 0 and 1 or ackermann(m, n - 1))
end

local function sorted_sum(count)
  local values, seed, sum = {}, 1, 0
  for i = 1, count do
    seed = seed * 48271 % 2147483647
    values[i] = seed
  end
  table.sort(values, function(a, b) return a > b end)
  for i = 1, count, 1000 do sum = sum + values[i] end
  return sum
end

local function distinct_words(count)
  local parts, seen, distinct = {}, {}, 0
  for i = 1, count do parts[i] = string.format("w%x", i * i % 50021) end
  for word in table.concat(parts, " "):upper():gmatch("%w+") do
    if not seen[word] then seen[word], distinct = true, distinct + 1 end
  end
  return distinct
end

local function logistic(steps)
  local x, high = 0.3, 0
  for _ = 1, steps do
    x = 3.9 * x * (1 - x)
    if x > 0.5 then high = high + 1 end
  end
  return high
end

local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end

print(ackermann(3, 8), sorted_sum(150000), distinct_words(300000), logistic(8000000), size(tree(19)))
