-- Converts between a real place's columns and degrees, on a lattice of points that the pack holds.

local import = ... ---@type imagemap.Import
local session = import("session") ---@type imagemap.pack_session

---@class imagemap.bearings
local bearings = {}

local bounds, knots = session.manifest.bounds, (session.manifest.place or {}).knots
local STEPS = knots and math.sqrt(#knots) - 1 or 0

---The longitude may run on past 180°.
---@param x number
---@param z number
---@return number latitude
---@return number longitude
local function degrees_at(x, z)
	local across = (x + 0.5 - bounds.min.x) / (bounds.max.x - bounds.min.x + 1) * STEPS
	local down = (bounds.max.z + 0.5 - z) / (bounds.max.z - bounds.min.z + 1) * STEPS
	local left = math.max(0, math.min(STEPS - 1, math.floor(across)))
	local top = math.max(0, math.min(STEPS - 1, math.floor(down)))
	local lat, lon = 0, 0
	for corner = 0, 3 do
		local right, below = corner % 2, math.floor(corner / 2)
		local weight = (right == 1 and across - left or 1 - across + left) * (below == 1 and down - top or 1 - down + top)
		local knot = assert(knots)[(top + below) * (STEPS + 1) + left + right + 1]
		lat, lon = lat + weight * knot[1], lon + weight * knot[2]
	end
	return lat, lon
end

---As web maps take it.
---@param x integer
---@param z integer
---@return string?
function bearings.describe(x, z)
	if knots then
		local lat, lon = degrees_at(x, z)
		return ("%.5f, %.5f"):format(lat, (lon + 180) % 360 - 180)
	end
end

---Reads `41.17, -71.58`, `41°10'12"N 71°34'48"W` and their like.
---@param typed string
---@return number? latitude
---@return number longitude
local function parse(typed)
	local numbers, plain = {}, typed:upper():gsub("−", "-")
	plain = plain:find(".", 1, true) and plain or plain:gsub("^(.-%d),(%d+[,; ]+[-+]?%d+),(%d)", "%1.%2.%3")
	for number in plain:gmatch("[-+]?[%d.]+") do
		numbers[#numbers + 1] = number
	end
	if #numbers == 0 or #numbers > 6 or #numbers % 2 == 1 or plain:gsub("[NSEW]", ""):find("%a") then
		return nil, 0
	end
	local function angle(first, negative)
		local size = 0
		for part = 0, #numbers / 2 - 1 do
			size = size + math.abs(tonumber(numbers[first + part]) or 0) / 60 ^ part
		end
		return (numbers[first]:find("^-") or plain:find(negative)) and -size or size
	end
	return angle(1, "S"), angle(1 + #numbers / 2, "W")
end

---The column at a typed latitude and longitude. It may be outside the map.
---@param typed string
---@return integer? x
---@return integer z
function bearings.find(typed)
	local lat, lon = parse(typed)
	if not (lat and knots) then
		return nil, 0
	end
	local x, z = (bounds.min.x + bounds.max.x) / 2, (bounds.min.z + bounds.max.z) / 2
	for _ = 1, 8 do
		local here_lat, here_lon = degrees_at(x, z)
		local east_lat, east_lon = degrees_at(x + 1, z)
		local north_lat, north_lon = degrees_at(x, z + 1)
		local a, b, c, d = east_lat - here_lat, north_lat - here_lat, east_lon - here_lon, north_lon - here_lon
		local to_lat, to_lon = lat - here_lat, (lon - here_lon + 180) % 360 - 180
		x, z = x + (d * to_lat - b * to_lon) / (a * d - b * c), z + (a * to_lon - c * to_lat) / (a * d - b * c)
	end
	return math.abs(x) + math.abs(z) < 1e6 and math.round(x) or nil, math.round(z)
end

return bearings
