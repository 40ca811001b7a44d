-- Whether one node is someone else's. The engine can only say whether a player may build there, and an admin may
-- build anywhere. So it is asked about a stranger too, and then the common mods are asked whose the claim is.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local lock = import("shared/class/lock") ---@type imagemap.lock

---@class imagemap.claims
local claims = {}

---@class imagemap.Asker
---@field is_barred fun(x: number, y: number, z: number): boolean
---@field owner_at fun(pos: imagemap.Pos): string? Whoever else seems to own it.

-- No player can have this name.
local STRANGER = "(a stranger)"
local OVERRIDING_PRIVILEGES = { "protection_bypass", "areas", "server" }

---A node with an `owner` field.
---@alias imagemap.Marker {pos: imagemap.Pos, owner: string, is_protector: boolean}

---@param pos imagemap.Pos
---@return string[]
local function owners_of_areas(pos)
	local areas = rawget(_G, "areas")
	return type(areas) == "table" and areas.getNodeOwners and areas:getNodeOwners(vector.copy(pos)) or {}
end

---@param area imagemap.Area
---@return imagemap.Marker[]
function claims.markers_in(area)
	local markers = {}
	for _, pos in ipairs(core.find_nodes_with_meta(area.min, area.max)) do
		local owner = core.get_meta(pos):get_string("owner")
		markers[#markers + 1] = owner ~= ""
			and { pos = pos, owner = owner, is_protector = core.get_node(pos).name:find("protect") ~= nil } or nil
	end
	return markers
end

---@param one imagemap.Pos
---@param other imagemap.Pos
---@return number
local function cube_distance(one, other)
	return math.max(math.abs(one.x - other.x), math.abs(one.y - other.y), math.abs(one.z - other.z))
end

---Whether any other mod protects land. The lock stops no job, since each needs the privilege.
claims.are_possible = lock.has_rivals

---The areas mod can list its claims, so none of them is too small to be found.
---@param area imagemap.Area
---@param name string Whose own claims are left out.
---@return imagemap.Area[] What each has of the area.
function claims.listed(area, name)
	local areas, parts = rawget(_G, "areas"), {}
	for _, claim in pairs(type(areas) == "table" and type(areas.areas) == "table" and areas.areas or {}) do
		local one, other = claim.pos1, claim.pos2
		-- A server can have thousands, and this is asked for each slice.
		if claim.owner ~= name and math.min(one.x, other.x) <= area.max.x and math.max(one.x, other.x) >= area.min.x then
			local min, max = vector.sort(one, other)
			parts[#parts + 1] = blocks.overlap(area, { min = min, max = max })
		end
	end
	return parts
end

---@param name string Empty for another mod.
---@param reach integer Of a claim, from the node that makes it.
---@return imagemap.Asker
function claims.asker(name, reach)
	local radius = rawget(_G, "protector") and (tonumber(core.settings:get("protector_radius")) or 5)
	local levelgen = rawget(_G, "mcl_levelgen")
	local punishes = radius
		and ((tonumber(core.settings:get("protector_hurt")) or 0) > 0 or core.settings:get_bool("protector_flip", false))
	local overrides = name == "" or name == core.settings:get("name")
	for _, privilege in ipairs(OVERRIDING_PRIVILEGES) do
		overrides = overrides or core.check_player_privs(name, privilege)
	end

	local latest_key, markers = nil, {}
	local function markers_near(pos)
		if blocks.key(pos.x, pos.y, pos.z) ~= latest_key then
			latest_key = blocks.key(pos.x, pos.y, pos.z)
			markers = claims.markers_in(blocks.grown(blocks.area(blocks.origin(pos.x, pos.y, pos.z)), reach))
		end
		return markers
	end

	---Those who are known to have a claim on a node.
	local function owners_of(pos)
		local owners = owners_of_areas(pos)
		for _, marker in ipairs(radius and markers_near(pos) or {}) do
			owners[#owners + 1] = marker.is_protector and cube_distance(pos, marker.pos) <= radius and marker.owner or nil
		end
		return owners
	end

	local function is_barred(x, y, z)
		if not lock.is_protected_otherwise(vector.new(x, y, z), STRANGER) then
			return lock.is_protected_otherwise(vector.new(x, y, z), name)
		end
		local pos = vector.new(x, y, z)
		local owners = owners_of(pos)
		for _, owner in ipairs(owners) do
			if owner ~= name then
				return true
			end
		end
		-- Mineclonia's own generator protects all the land that it has not finished.
		if levelgen and levelgen.is_protected_chunk and levelgen.is_protected_chunk(pos) then
			return false
		end
		-- Protector can hurt a player whom it refuses, so it is not asked about land that is plainly not theirs.
		if not owners[1] and (overrides or punishes) then
			return true
		end
		return lock.is_protected_otherwise(pos, name)
	end

	local function owner_at(pos)
		local owner, nearest = nil, math.huge
		for _, known in ipairs(owners_of(pos)) do
			owner, nearest = known ~= name and known or owner, known ~= name and 0 or nearest
		end
		for _, marker in ipairs(markers_near(pos)) do
			-- A locked chest has an owner too, who may only be a guest there.
			local distance = vector.distance(pos, marker.pos) + (marker.is_protector and 0 or 100)
			if marker.owner ~= name and cube_distance(pos, marker.pos) <= reach and distance < nearest then
				owner, nearest = marker.owner, distance
			end
		end
		return owner and (tostring(owner):gsub("%c", "?")) or nil
	end

	return { is_barred = is_barred, owner_at = owner_at }
end

return claims
