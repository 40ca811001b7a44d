-- No hook runs inside a function of Lua's library. So each one that could go on for long is replaced or bounded here.

local search, look, most_bytes = ... ---@type table<string, function>, fun(), integer

-- A rules file can change the library's tables.
local abs, floor, min = math.abs, math.floor, math.min
local concat, insert, remove, sort = table.concat, table.insert, table.remove, table.sort
local next_match, rep, unpack = search.next_match, string.rep, unpack

---No list that fits in memory is longer, but one with holes can claim to be.
local LONGEST_LIST = most_bytes / 8
local MOST_RESULTS = 8000
local DEEPEST_SORT = 10

for library, names in pairs({ [string] = { "dump", "gfind" }, [table] = { "foreach", "foreachi" } }) do
	for _, name in ipairs(names) do
		library[name] = nil
	end
end

---@param value any
---@return boolean
local function is_text(value)
	return type(value) == "string" or type(value) == "number"
end

---Lua turns any other number into a quite different one.
---@param number number
---@return boolean
local function fits_32_bits(number)
	return abs(number) < 2 ^ 31
end

local strings = { find = search.find, match = search.match, gsub = search.gsub }

---@param text string
---@param pattern string
---@return function
function strings.gmatch(text, pattern)
	local start = 0
	---@param next_start integer?
	local function go_on(next_start, ...)
		start = next_start or start
		return ...
	end
	return function()
		return go_on(next_match(text, pattern, start))
	end
end

---Lua 5.1 would repeat an empty text billions of times, and knows no separator, which LuaJIT does.
---@param text string
---@param count integer
---@param separator string?
---@return string
function strings.rep(text, count, separator)
	local times, between = tonumber(count), separator or ""
	if not (is_text(text) and times and is_text(between)) then
		error("string.rep takes a text and a number", 2)
	end
	local unit = text .. between
	if times < 1 or times ~= times or unit == "" then
		return ""
	end
	-- One more than fits is as good as any larger number, to run out of memory.
	times = floor(min(times, most_bytes / #unit + 2))
	return between == "" and rep(unit, times) or rep(unit, times - 1) .. text
end

---@param list any
---@param place any Where the entries begin that have to move.
local function check_move(list, place)
	place = tonumber(place)
	if place and not fits_32_bits(place) then
		error("position out of bounds", 3)
	elseif place and type(list) == "table" and #list - place > LONGEST_LIST then
		error("endless", 3)
	end
end

local tables = {}

---@param list any[]
function tables.insert(list, ...)
	if select("#", ...) == 2 then
		check_move(list, ...)
	end
	insert(list, ...)
end

---@param list any[]
---@return any
function tables.remove(list, ...)
	check_move(list, ...)
	return remove(list, ...)
end

---One call can take a second.
---@return string
function tables.concat(...)
	look()
	return concat(...)
end

---@param one any
---@param other any
---@return boolean
local function is_less(one, other)
	return one < other
end

local sorts_under_way = 0

---Each comparison goes through Lua, where the hook sees it.
---@param list any[]
---@param order (fun(one: any, other: any): boolean)?
function tables.sort(list, order)
	-- LuaJIT lets calls through C nest until the whole program crashes.
	sorts_under_way = sorts_under_way + 1
	if sorts_under_way > DEEPEST_SORT then
		error("stack overflow", 2)
	end
	sort(list, order == nil and is_less or type(order) == "function" and function(one, other)
		return (order(one, other))
	end or order)
	sorts_under_way = sorts_under_way - 1
end

for library, replacements in pairs({ [string] = strings, [table] = tables }) do
	for name, replacement in pairs(replacements) do
		library[name] = replacement
	end
end

---Lua 5.1 crashes where the count overflows.
---@param list any[]
---@param first integer?
---@param last integer?
---@return any ...
local function bounded_unpack(list, first, last)
	local from, to = tonumber(first) or 1, tonumber(last) or type(list) == "table" and #list or 0
	if not (fits_32_bits(from) and fits_32_bits(to)) or to - from > MOST_RESULTS then
		error("too many results to unpack", 2)
	end
	return unpack(list, first, last)
end

rawset(_G, "unpack", bounded_unpack)
