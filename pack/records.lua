-- What a pack keeps in the world's mod storage: the chunks that it has built, and where people have changed them.

local import = ... ---@type imagemap.Import
local blocks = import("blocks") ---@type imagemap.blocks
local builders = import("builders") ---@type imagemap.builders
local failure = import("failure") ---@type imagemap.failure
local ledger = import("ledger") ---@type imagemap.ledger
local mapgen = import("mapgen") ---@type imagemap.mapgen

local storage = core.get_mod_storage()

---@class imagemap.records
local records = {
	ledger = ledger.new(function(name)
		return storage:get_string(name)
	end, function(name, note)
		storage:set_string(name, note)
	end),
}

local CHUNK_SIZE = "size of chunks"

---@param pos imagemap.Pos
---@return string
local function block_key(pos)
	return ("%d %d %d"):format(math.floor(pos.x / 16), math.floor(pos.y / 16), math.floor(pos.z / 16))
end

---@param corner imagemap.Pos
---@return boolean
function records.is_built(corner)
	return storage:contains("chunk " .. block_key(corner))
end

---@param corner imagemap.Pos
---@param is_built boolean
function records.set_built(corner, is_built)
	if is_built ~= records.is_built(corner) then
		storage:set_string("chunk " .. block_key(corner), is_built and "1" or "")
	end
end

---@param origin imagemap.Pos
---@return imagemap.Area?
function records.edited_box(origin)
	local note = storage:get_string(block_key(origin))
	local min, max = note:match("^(%b())(%b())$")
	-- Earlier packs noted only the mapblock.
	return min and { min = core.string_to_pos(min), max = core.string_to_pos(max) }
		or note ~= "" and blocks.area(origin) or nil
end

---@param origin imagemap.Pos
---@param box imagemap.Area
function records.add_edit(origin, box)
	local all = blocks.joined(box, records.edited_box(origin))
	storage:set_string(block_key(origin), core.pos_to_string(all.min) .. core.pos_to_string(all.max))
end

---@param origin imagemap.Pos
function records.forget_edits(origin)
	storage:set_string(block_key(origin), "")
end

---Call it in on_mods_loaded, once the builders know where the map is.
function records.open()
	mapgen.keep_chunk_size(core.string_to_pos(storage:get_string(CHUNK_SIZE)) or mapgen.chunk_size())
	storage:set_string(CHUNK_SIZE, core.pos_to_string(mapgen.chunk_size()))
	for key in pairs(mapgen.is_singlenode() and {} or assert(storage:to_table()).fields) do
		local x, y, z = key:match("^chunk (%S+) (%S+) (%S+)$")
		if x then
			builders.note_built(vector.new(16 * x, 16 * y, 16 * z))
		end
	end
	core.after(0, failure.logged(function()
		for _, corner in ipairs(records.ledger.lost_chunks()) do
			records.set_built(corner, false)
		end
	end))
end

return records
