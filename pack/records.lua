-- What a pack keeps in the world's mod storage: the chunks that it has built, and where people have changed them.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local builders = import("shared/chunks/builders") ---@type imagemap.builders
local failure = import("shared/failure") ---@type imagemap.failure
local ledger = import("shared/chunks/ledger") ---@type imagemap.ledger
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen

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
-- All that earlier packs noted of a changed mapblock.
local NO_DETAILS = "1"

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

---Keeps the nodes of a mapblock that someone has changed, as runs of `count name param2`.
---@param origin imagemap.Pos
function records.note_edits(origin)
	local manip, runs, start = core.get_voxel_manip(origin, origin), {}, 1
	local ids, param2s = manip:get_data(), manip:get_param2_data()
	for index = 2, blocks.NODES + 1 do
		if ids[index] ~= ids[start] or param2s[index] ~= param2s[start] then
			runs[#runs + 1] = ("%d %s %d"):format(index - start, core.get_name_from_content_id(ids[start]), param2s[start])
			start = index
		end
	end
	storage:set_string(block_key(origin), core.encode_base64(core.compress(table.concat(runs, " "), "deflate")))
end

---Lays those nodes over the map's own, in a VoxelManip that has `ignore` wherever there is no map.
---@param manip core.VoxelManip
---@param origin imagemap.Pos
function records.apply_edits(manip, origin)
	local note = storage:get_string(block_key(origin))
	if note == "" then
		return
	end
	local ids, param2s, last = manip:get_data(), manip:get_param2_data(), 0
	local runs = note == NO_DETAILS and "4096 ignore 0" or core.decompress(core.decode_base64(note))
	for count, name, param2 in runs:gmatch("(%d+) (%S+) (%d+)") do
		local id = core.registered_nodes[name] and core.get_content_id(name) or core.CONTENT_IGNORE
		for index = last + 1, last + count do
			if ids[index] ~= core.CONTENT_IGNORE then
				ids[index], param2s[index] = id, tonumber(param2) --[[@as integer]]
			end
		end
		last = last + count
	end
	manip:set_data(ids)
	manip:set_param2_data(param2s)
end

---@param origin imagemap.Pos
function records.forget_edits(origin)
	storage:set_string(block_key(origin), "")
end

---The lowest corners of the chunks that have been built.
---@return imagemap.Pos[]
function records.built_chunks()
	local corners = {}
	for key in pairs(assert(storage:to_table()).fields) do
		local x, y, z = key:match("^chunk (%S+) (%S+) (%S+)$")
		corners[#corners + 1] = x and vector.new(16 * x, 16 * y, 16 * z)
	end
	return corners
end

---Call it in on_mods_loaded, once the builders know where the map is.
function records.open()
	mapgen.keep_chunk_size(core.string_to_pos(storage:get_string(CHUNK_SIZE)) or mapgen.chunk_size())
	storage:set_string(CHUNK_SIZE, core.pos_to_string(mapgen.chunk_size()))
	for _, corner in ipairs(mapgen.is_singlenode() and {} or records.built_chunks()) do
		builders.note_built(corner)
	end
	core.after(0, failure.logged(function()
		for _, corner in ipairs(records.ledger.lost_chunks()) do
			records.set_built(corner, false)
		end
	end))
end

return records
