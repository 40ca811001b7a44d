-- The one map of this pack, and the world that it finds itself in. It stands in for the mod's own session.

local import = ... ---@type imagemap.Import
local archive = import("archive") ---@type imagemap.archive
local brushes = import("shared/placing/brushes") ---@type imagemap.brushes
local failure = import("shared/failure") ---@type imagemap.failure
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local text = import("shared/text") ---@type imagemap.text

local RESETS = "resets"
local storage = core.get_mod_storage()

---Land that was generated without the map would stay a hole in it, so the world does not start.
---@param work function
---@return any
local function require_success(work)
	local ok, result = failure.attempt(work)
	return ok and result or not ok and error("\n" .. text.plain(result) .. "\n", 0)
end

---What all the packs of a world share: whether any brings the sea, where each lies, and the chunk written last.
---@type {has_sea: boolean?, bounds: imagemap.Area[], written: imagemap.Area|number|nil}
local packs = rawget(_G, "imagemap_packs") or { bounds = {} }
rawset(_G, "imagemap_packs", packs)

---@class imagemap.pack_session
---@field manifest imagemap.Manifest
---@field maps imagemap.Map[] With only its place in the world, its scale and its marks. Empty until mods have loaded.
---@field singlenode boolean
---@field sealevel integer
---@field sea_top integer? Set if there is a sea around the map.
local session = { manifest = require_success(archive.manifest), maps = {}, starts_on_map = true, packs = packs }
packs.has_sea = packs.has_sea or session.manifest.has_sea
table.insert(packs.bounds, session.manifest.bounds)

---@param pos imagemap.Pos
---@param margin number
---@return imagemap.Map?
function session.map_around(pos, margin)
	local min, max = session.manifest.bounds.min, session.manifest.bounds.max
	local is_near = pos.x >= min.x - margin and pos.x <= max.x + margin
		and pos.z >= min.z - margin and pos.z <= max.z + margin
	return is_near and session.maps[1] or nil
end

---@return imagemap.StoredNames?
function session.gazetteer()
	return session.manifest.gazetteer
end

---A pack keeps nothing.
function session.on_close() end

---How often its map has been reset. Whoever was away at the time may be in the ground.
---@return integer
function session.finished_revision()
	return storage:get_int(RESETS)
end

function session.note_reset()
	storage:set_int(RESETS, session.finished_revision() + 1)
end

local function open()
	local manifest, water_level = session.manifest, mapgen.number("water_level")
	session.singlenode, session.sealevel = mapgen.is_singlenode(), manifest.sealevel or water_level
	session.sea_top = session.singlenode and (packs.has_sea or mapgen.wants_sea()) and water_level or nil
	nodes.choose()
	brushes.register_stamps()
	---@param pos imagemap.Pos
	local function lifted(pos)
		return vector.new(pos.x, pos.y + session.sealevel, pos.z)
	end
	local bounds = { min = lifted(manifest.bounds.min), max = lifted(manifest.bounds.max) }
	local arrival, yaw = lifted(manifest.arrival), manifest.yaw
	local map = { name = manifest.name, bounds = bounds, sealevel = session.sealevel, arrival = arrival, yaw = yaw }
	map.place, map.marks = manifest.place and { frame = { scale = manifest.place.scale } }, {}
	for number, mark in ipairs(manifest.marks or {}) do
		map.marks[number] = { text = mark.text, feet = lifted(mark.feet) }
	end
	session.maps[1] = map --[[@as imagemap.Map]]
end

core.register_on_mods_loaded(function()
	require_success(open)
end)

return session
