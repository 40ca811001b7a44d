-- What a builder must remember about the engine over a restart: the chunks that a crash may have lost, and the
-- mapblocks that have been deleted.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local emerge = import("shared/emerge") ---@type imagemap.emerge
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen

---@class imagemap.ledger
local ledger = {}

---@class imagemap.Ledger
---@field note_unsaved fun(corner: imagemap.Pos) For a chunk that has been generated for the first time.
---@field lost_chunks fun(): imagemap.Pos[] Call it once, in the first server step.
---@field note_deleted fun(area: imagemap.Area, past: fun(corner: imagemap.Pos): imagemap.Past)
---@field take_deleted fun(corner: imagemap.Pos): imagemap.Area[]

local UNSAVED, MOST_UNSAVED = "unsaved chunks", 1024

---@param text string
---@return imagemap.Pos[]
local function positions(text)
	local list = {}
	for pos in text:gmatch("%b()") do
		list[#list + 1] = core.string_to_pos(pos)
	end
	return list
end

---@param corner imagemap.Pos
---@return boolean
local function is_lost(corner)
	for _, origin in ipairs(blocks.of(mapgen.chunk_at(corner))) do
		emerge.load_existing(origin, origin)
		if blocks.is_generated(origin, core.get_node) then
			return false
		end
	end
	return true
end

---@param get fun(name: string): string
---@param set fun(name: string, text: string) An empty text removes the note.
---@return imagemap.Ledger
function ledger.new(get, set)
	---@type string[], number[]
	local unsaved, times = {}, {}

	local function note_unsaved(corner)
		local now = core.get_us_time() / 1e6
		while #times >= MOST_UNSAVED or times[1] and times[1] < now - mapgen.seconds_until_saved() do
			table.remove(unsaved, 1)
			table.remove(times, 1)
		end
		unsaved[#unsaved + 1], times[#times + 1] = core.pos_to_string(corner), now
		set(UNSAVED, table.concat(unsaved))
	end

	local function lost_chunks()
		local lost = {}
		for _, corner in ipairs(positions(get(UNSAVED))) do
			lost[#lost + 1] = is_lost(corner) and corner or nil
		end
		return lost
	end

	local function note_deleted(area, past)
		for _, chunk in ipairs(mapgen.chunks_of(area)) do
			local name, part = "deleted " .. core.pos_to_string(chunk.min), assert(blocks.overlap(area, chunk))
			local entry = core.pos_to_string(blocks.origin(part.min.x, part.min.y, part.min.z))
				.. core.pos_to_string(blocks.origin(part.max.x, part.max.y, part.max.z))
			local earlier = get(name)
			-- A chunk of which nothing is known, and nothing is left, is simply new.
			if not earlier:find(entry, 1, true) and (past(chunk.min) == "recorded" or not is_lost(chunk.min)) then
				set(name, earlier .. entry .. " ")
			end
		end
	end

	local function take_deleted(corner)
		local name, areas = "deleted " .. core.pos_to_string(corner), {}
		local corners = positions(get(name))
		for place = 2, #corners, 2 do
			areas[place / 2] = { min = corners[place - 1], max = corners[place] }
		end
		if areas[1] then
			set(name, "")
		end
		return areas
	end

	return {
		note_unsaved = note_unsaved, lost_chunks = lost_chunks, note_deleted = note_deleted, take_deleted = take_deleted,
	}
end

return ledger
