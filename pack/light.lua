-- Spares the engine the lighting of a chunk, with the daylight that the pack holds or can work out.

local import = ... ---@type imagemap.Import
local daylight = import("daylight") ---@type imagemap.daylight
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local regions = import("regions") ---@type imagemap.regions
local session = import("session") ---@type imagemap.pack_session

---@class imagemap.light
local light = {}

local BLOCK, REMEMBERED_CHUNKS = 16, 8192

local manifest, packs = session.manifest, session.packs

---Recent chunks whose light needs nothing from neighbours that are still to come.
---@type table<number, true?>
local fully_lit = {}
local remembered = 0

---@type boolean?
local suits_the_world

---It was worked out for one sea level and one game's nodes.
---@return boolean
local function is_for_this_world()
	local optics, lamps = nodes.optics()
	for place, material in ipairs(manifest.materials) do
		local lamp, stored = lamps[material.name], manifest.light.lamps[place]
		local is_other_lamp = stored and not (lamp and lamp.level == stored.level and lamp.optics == stored.optics)
		if is_other_lamp or (optics[material.name] or "") ~= (manifest.light.optics[place] or "") then
			return false
		end
	end
	return session.sealevel == manifest.light.sealevel
end

---@param chunk imagemap.Area
---@return boolean
local function is_near_another_map(chunk)
	---@param min imagemap.Pos
	---@param max imagemap.Pos
	local function is_near(min, max)
		return min.x - BLOCK <= chunk.max.x and max.x + BLOCK >= chunk.min.x
			and min.z - BLOCK <= chunk.max.z and max.z + BLOCK >= chunk.min.z
	end
	for _, bounds in ipairs(packs.bounds) do
		if bounds ~= manifest.bounds and is_near(bounds.min, bounds.max) then
			return true
		end
	end
	local full_mod = rawget(_G, "imagemap")
	for _, map in ipairs(full_mod and full_mod.status().maps or {}) do
		if is_near(map.minp, map.maxp) then
			return true
		end
	end
	return false
end

---@param chunk imagemap.Area
---@return imagemap.Daylight?
local function daylight_of(chunk)
	if (session.sea_top or -math.huge) >= session.sealevel + manifest.owned[2] - BLOCK or is_near_another_map(chunk) then
		return nil
	end
	-- Without LuaJIT, the engine would work it out sooner.
	return suits_the_world and regions.daylight(chunk) or rawget(_G, "jit") and daylight.of(chunk) or nil
end

---Only the engine can spread a new chunk's light into one that it has lit before.
---@param chunk imagemap.Area
---@return boolean
local function has_neighbour_in_need(chunk)
	local side = chunk.max.x - chunk.min.x + 1
	for way = 0, 26 do
		local step = vector.new(way % 3 - 1, math.floor(way / 3) % 3 - 1, math.floor(way / 9) - 1)
		local corner = vector.add(chunk.min, vector.multiply(step, side))
		local in_shell = vector.add(chunk.min, vector.apply(step, function(axis)
			return axis > 0 and side or axis
		end))
		if not (vector.equals(corner, chunk.min) or fully_lit[core.hash_node_position(corner)])
			and core.get_node(in_shell).name ~= "ignore" then
			return true
		end
	end
	return false
end

---Says that a chunk's light is final.
---@param chunk imagemap.Area
function light.remember(chunk)
	if remembered == REMEMBERED_CHUNKS then
		fully_lit, remembered = {}, 0
	end
	fully_lit[core.hash_node_position(chunk.min)], remembered = true, remembered + 1
end

---Adds the daylight to what a blank chunk needs, and takes away what that spares the engine.
---@param chunk imagemap.Area
---@param new_chunk imagemap.FirstStep
function light.supply(chunk, new_chunk)
	if suits_the_world == nil then
		suits_the_world = is_for_this_world()
	end
	new_chunk.daylight = daylight_of(chunk)
	if new_chunk.daylight then
		new_chunk.light = has_neighbour_in_need(chunk) and new_chunk.light or "keep"
		light.remember(chunk)
	end
end

return light
