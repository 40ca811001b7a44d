-- The engine generates a whole chunk again when one of its mapblocks is missing. This finds out which were.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local guard = import("shared/chunks/guard") ---@type imagemap.guard
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local natural = import("shared/chunks/natural") ---@type imagemap.natural

---@class imagemap.regrowth
local regrowth = {}

local LEAST_CHANGED_SHARE = 1 / 4

---@param area imagemap.Area
---@return boolean
local function has_metadata(area)
	return #core.find_nodes_with_meta(area.min, area.max) > 0
end

---For a mapblock that another program may have taken out of the map's file.
---@param land imagemap.Land
---@param origin imagemap.Pos
---@return boolean
local function looks_like_new_land(land, origin)
	local block, owned = land.built(origin.x, origin.y, origin.z), 0
	if not block or has_metadata(blocks.area(origin)) then
		return false
	end
	for index = 1, blocks.NODES do
		if not natural.ids().any[block.found[index]] then
			return false
		end
		owned = owned + (block.expected[index] ~= core.CONTENT_IGNORE and 1 or 0)
	end
	return owned > 0 and #block.departures >= LEAST_CHANGED_SHARE * owned
end

---@param chunk imagemap.Area
---@param pasts table<imagemap.Builder, imagemap.Past>
---@param land imagemap.Land? Set near a map.
---@param filled imagemap.Pos[] The mapblocks that were guarded and missing.
---@return imagemap.Pos[]? fresh Nothing for a chunk that is generated for the first time.
function regrowth.fresh_blocks(chunk, pasts, land, filled)
	local is_singlenode, deleted, has = mapgen.is_singlenode(), {}, {}
	for builder, past in pairs(pasts) do
		has[past] = true
		table.insert_all(deleted, land and not is_singlenode and builder.ledger.take_deleted(chunk.min) or {})
	end
	-- The generator makes no metadata, so a chunk that has some is older than it seems.
	if has.new or not (has.recorded or deleted[1] or has.unknown and land and has_metadata(chunk)) then
		return nil
	end
	local fresh = {}
	for _, origin in ipairs(guard.is_available and not is_singlenode and filled or blocks.of(chunk)) do
		local is_fresh
		if is_singlenode then
			is_fresh = mapgen.is_blank(origin, vector.add(origin, 15))
		elseif guard.is_available then
			is_fresh = blocks.contains(chunk, origin.x, origin.y, origin.z)
		elseif deleted[1] then
			is_fresh = blocks.touches(deleted, blocks.area(origin)) and not has_metadata(blocks.area(origin))
		else
			is_fresh = land and looks_like_new_land(land, origin)
		end
		fresh[#fresh + 1] = is_fresh and origin or nil
	end
	return fresh
end

return regrowth
