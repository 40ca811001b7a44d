-- What a rules file can see. It has no pcall, so that nothing can catch the error that stops it.

local height, has_dark_peaks = ... ---@type integer, boolean

---@alias imagemap.Pixel {R: integer, G: integer, B: integer}

local MOST_PRINTED, LONGEST_PRINTED = 20, 200

-- A rules file can change the library's tables.
local concat, sub = table.concat, string.sub

local globals = {
	math = math, string = string, table = table,
	assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, select = select,
	tonumber = tonumber, tostring = tostring, type = type, unpack = unpack,
}
-- To LuaJIT, a word in curly quotes is a name that has no value.
setmetatable(globals, {
	__index = function(_, name)
		return name:find("\226\128[\152-\158]") and error("unexpected symbol near '" .. name .. "'", 2) or nil
	end,
})

-- Each colour has its own random numbers, so that a new colour in a watched picture moves nothing else.
local dice = 1

---@param seed number
local function randomseed(seed)
	dice = math.floor(math.abs(seed)) % 2147483646 + 1
end

---@param least integer?
---@param most integer?
---@return number
local function random(least, most)
	for _ = 1, 3 do
		dice = (dice * 48271 + math.floor(dice / 65536)) % 2147483647
	end
	local share = dice / 2147483647
	return most and least + math.floor(share * (most - least + 1)) or least and 1 + math.floor(share * least) or share
end

rawset(math, "randomseed", randomseed)
rawset(math, "random", random)

---@type string[]
local printed = {}

function globals.print(...)
	if #printed < MOST_PRINTED then
		local words = {}
		for place = 1, select("#", ...) do
			words[place] = sub(tostring((select(place, ...))), 1, LONGEST_PRINTED)
		end
		printed[#printed + 1] = sub(concat(words, " "), 1, LONGEST_PRINTED)
	end
end

---@param px imagemap.Pixel
---@return integer
local function thousand_lums(px)
	return 299 * px.R + 587 * px.G + 114 * px.B
end

local defaults = {}

---@param px imagemap.Pixel
---@return number
function globals.get_lum(px)
	return thousand_lums(px) / 1000
end

---@param px imagemap.Pixel
---@return boolean
function defaults.is_water(px)
	return px.G < px.B and px.R < px.B and px.B >= 100
end

---@param px imagemap.Pixel
---@return boolean
function defaults.is_grass(px)
	return px.G >= 150 and px.R < px.G and px.B < px.G
end

---@param px imagemap.Pixel
---@return integer
function defaults.get_height(px)
	return math.floor((has_dark_peaks and 255000 - thousand_lums(px) or thousand_lums(px)) * height / 250000) + 3
end

---@param px imagemap.Pixel
---@param near_water boolean
---@return string
function defaults.get_node(px, near_water)
	return globals.is_water(px) and "water" or near_water and "sand" or globals.is_grass(px) and "grass" or "stone"
end

globals.default = {}
for name, rule in pairs(defaults) do
	globals[name], globals.default[name] = rule, rule
end

---@param file function
---@return table<string, function>
local function own_rules(file)
	local returned, own = file(), {}
	for name, default in pairs(defaults) do
		local rule = type(returned) == "table" and returned[name] or globals[name] or default
		if type(rule) ~= "function" then
			error(name .. " must be a function", 0)
		end
		globals[name], own[name] = rule, rule ~= default and rule or nil
	end
	return own
end

local PIXEL = {
	__index = function(_, key)
		error("px has no '" .. tostring(key) .. "'", 2)
	end,
}

---@param rule function
---@param red integer
---@param green integer
---@param blue integer
---@param near_water boolean
---@return any
local function ask(rule, red, green, blue, near_water)
	dice = (red * 256 + green) * 256 + blue + 1
	return (rule(setmetatable({ R = red, G = green, B = blue }, PIXEL), near_water))
end

return globals, own_rules, ask, printed
