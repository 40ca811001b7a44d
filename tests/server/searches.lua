-- Searches thousands of texts with as many patterns, and returns a sum of all the answers.

local ITEMS = {
	"a", "b", "1", ",", ".", "%a", "%d", "%s", "%S", "%w", "%p", "%l", "%U", "%x", "%c", "%z", "%.", "%(",
	"[ab]", "[^a]", "[a-c1]", "[%d,]", "[]a]", "[^]]", "[a-]", "[%]%-]",
}
local REPEATS = { "", "", "*", "+", "-", "?" }
local OTHERS = { "()", "%b()", "%baa", "%f[%w]", "%f[^a]", "(a*)%1", "(.(%d?))", "^", "$" }
local LETTERS = { "a", "a", "b", "c", "B", "1", "2", ",", " ", "\v", ".", "(", ")", "]", "-", "^", "$", "\0", "\200" }
local REPLACEMENTS = {
	"", "x", "<%0>", "%1%1", "%%", 7, { a = "A", b = false, [2] = 2.5 }, string.upper,
	function(first, second)
		return second or first == "a" and 1
	end,
}

local dice, sum = 1, 0

---@param count integer
---@return integer
local function roll(count)
	dice = dice * 48271 % 2147483647
	return dice % count + 1
end

---@param list any[]
---@return any
local function pick(list)
	return list[roll(#list)]
end

local function add(...)
	for place = 1, select("#", ...) do
		local value = select(place, ...)
		for _, byte in ipairs({ (type(value) .. tostring(value)):byte(1, -1) }) do
			sum = (sum * 257 + byte) % 2147483647
		end
	end
end

for _ = 1, 2000 do
	local text, pattern = "", roll(6) == 1 and "^" or ""
	for _ = 2, roll(14) do
		text = text .. pick(LETTERS)
	end
	for _ = 2, roll(5) do
		local item = pick(ITEMS) .. pick(REPEATS)
		pattern = pattern .. pick({ item, item, "(" .. item .. ")", pick(OTHERS) })
	end
	add(text:find(pattern))
	-- Builds of LuaJIT differ on a start past the end.
	add(text:find(pattern, #text + 2 - roll(30), roll(3) == 1))
	add(text:match(pattern, #text + 2 - roll(16)))
	add(text:gsub(pattern, pick(REPLACEMENTS), roll(2) == 1 and roll(4) - 2 or nil))
	for first, second in text:gmatch(pattern) do
		add(first, second)
	end
end

local list = { 5, 3, 9 }
table.insert(list, 1)
table.insert(list, 2, 7)
add(table.remove(list, 1), table.remove(list), select("#", table.remove({})))
table.sort(list)
add(unpack(list))
table.sort(list, function(one, other)
	return one > other
end)
add(table.concat(list, "-", 2), ("ab"):rep(2.5), ("ab"):rep(-1), ("a"):rep(3, ","), string.find(1234, 3))
add(unpack(list, 0, 2))

return sum
