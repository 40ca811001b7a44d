-- The names of a town's streets, rivers and places, and which of them are at a position.

local import = ... ---@type imagemap.Import
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.gazetteer
local gazetteer = {}

---@alias imagemap.Spot [integer, integer, integer] Column, Y from sea level, and row.

---@class imagemap.Named
---@field name string
---@field key string
---@field sort "street"|"river"|"building"|"place"
---@field rank integer
---@field feet imagemap.Spot
---@field outline integer[][]?

---As `model/gazetteer.rs` writes it.
---@class imagemap.Names
---@field entries imagemap.Named[]
---@field signs [imagemap.Spot, string][]
---@field letters table<string, string>
---@field origin imagemap.Pos Where column 0 and row 0 are at sea level.

local ON_A_STREET, NEAR_A_STREET, AT_A_DOOR = 6, 80, 2.5

---@type table<imagemap.Map, imagemap.Names|false>
local known = setmetatable({}, { __mode = "k" })

---@param map imagemap.Map
---@return imagemap.Names?
function gazetteer.of(map)
	if known[map] == nil then
		local stored = session.gazetteer(map)
		local names = stored and core.parse_json(stored.json)
		if stored and names then
			names.entries, names.signs, names.letters = names.entries or {}, names.signs or {}, names.letters or {}
			names.origin = vector.new(map.bounds.min.x + stored.apron, map.sealevel, map.bounds.max.z - stored.apron)
		end
		known[map] = names or false
	end
	return known[map] or nil
end

---@param names imagemap.Names
---@param spot imagemap.Spot
---@return imagemap.Pos
function gazetteer.position(names, spot)
	return vector.offset(names.origin, spot[1], spot[2], -spot[3])
end

---To the nearest side of an outline, and whether the point is inside it.
---@param entry imagemap.Named
---@param x number
---@param y number
---@return number
---@return boolean
local function distance(entry, x, y)
	local least, is_inside, is_closed = math.huge, false, entry.sort ~= "street" and entry.sort ~= "river"
	for _, line in ipairs(entry.outline or {}) do
		for at = 1, is_closed and #line or math.max(#line - 2, 1), 2 do
			local from_x, from_y, to = line[at], line[at + 1], (at + 1) % #line + 1
			local across, down = line[to] - from_x, line[to + 1] - from_y
			local share = ((x - from_x) * across + (y - from_y) * down) / math.max(across ^ 2 + down ^ 2, 1)
			share = math.min(math.max(share, 0), 1)
			least = math.min(least, (from_x + share * across - x) ^ 2 + (from_y + share * down - y) ^ 2)
			if (from_y > y) ~= (from_y + down > y) and x < from_x + (y - from_y) / down * across then
				is_inside = not is_inside
			end
		end
	end
	return math.sqrt(least), is_closed and is_inside
end

---A sentence on the building, place and street at a position. Nothing if none has a name.
---@param pos imagemap.Pos
---@return string?
function gazetteer.describe(pos)
	local map = session.map_around(pos, 0)
	local names = map and gazetteer.of(map)
	if not names then
		return nil
	end
	local x, y, best = pos.x - names.origin.x, names.origin.z - pos.z, {}
	for _, entry in ipairs(names.entries) do
		local away, is_inside = distance(entry, x, y)
		local reach = entry.sort == "street" and NEAR_A_STREET or entry.sort == "building" and AT_A_DOOR or 0
		-- Of places that lie within each other, the smallest has the nearest edge.
		away = is_inside and entry.sort == "building" and 0 or away
		if (is_inside or away <= reach) and away < (best[entry.sort] or { away = math.huge }).away then
			best[entry.sort] = { name = entry.name, away = away }
		end
	end
	local place, street = best.building or best.place, best.street
	if street and street.away <= ON_A_STREET then
		return place and S("You are at @1, on @2.", place.name, street.name) or S("You are on @1.", street.name)
	elseif street then
		return place and S("You are at @1, near @2.", place.name, street.name) or S("You are near @1.", street.name)
	end
	return place and S("You are at @1.", place.name)
end

return gazetteer
