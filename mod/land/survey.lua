-- Reads an area of the world for the library.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local extras = import("shared/placing/extras") ---@type imagemap.extras
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes

---@class imagemap.survey
local survey = {}

local LONGEST_RUN = 65535
-- Well under what Lua can pass to one call.
local BYTES_AT_ONCE = 4000

-- Reused, because a new table of a million entries takes longer to make than to fill.
---@type integer[]
local buffer = {}

---@type integer[]
local bytes = {}

---Four bytes a run: its length and its code, low bytes first.
---@param count integer
---@param codes table<integer, integer> What to write for each value in the buffer.
---@return string
local function runs_of_buffer(count, codes)
	local parts, size, start, value = {}, 0, 1, buffer[1]
	for index = 2, count + 1 do
		if buffer[index] ~= value or index > count or index - start == LONGEST_RUN then
			local length, code = index - start, codes[value]
			bytes[size + 1], bytes[size + 2] = length % 256, math.floor(length / 256)
			bytes[size + 3], bytes[size + 4] = code % 256, math.floor(code / 256)
			size, start, value = size + 4, index, buffer[index]
			if size == BYTES_AT_ONCE or index > count then
				parts[#parts + 1], size = string.char(unpack(bytes, 1, size)), 0
			end
		end
	end
	return table.concat(parts)
end

---@type table<integer, integer>
local UNCHANGED = {}
for value = 0, 255 do
	UNCHANGED[value] = value
end

---The kinds of node in a survey, and the place among them of each content id that is looked up.
---@return imagemap.Kind[]
---@return table<integer, integer>
local function new_kinds()
	local kinds = {}
	return kinds, setmetatable({}, {
		__index = function(known, id)
			known[id], kinds[#kinds + 1] = #kinds, nodes.kind(core.get_name_from_content_id(id))
			return known[id]
		end,
	})
end

---@param area imagemap.Area Whole mapblocks.
---@return imagemap.Survey
---@return boolean is_generated Whether all of it is.
function survey.take(area)
	local manip = core.get_voxel_manip(area.min, area.max)
	local count = (area.max.x - area.min.x + 1) * (area.max.y - area.min.y + 1) * (area.max.z - area.min.z + 1)
	local kinds, places = new_kinds()
	manip:get_data(buffer)
	local runs, timed = runs_of_buffer(count, places), {}
	for _, kind in ipairs(kinds) do
		timed[#timed + 1] = (core.registered_nodes[kind.name] or {}).on_timer and kind.name or nil
	end
	-- Most of what a map owns is sky, where param2 means nothing. That is a run of zeros for each mapblock.
	local param2 = ("\0\16\0\0"):rep(count / blocks.NODES)
	if #kinds > 1 or kinds[1].name ~= "air" then
		manip:get_param2_data(buffer)
		param2 = runs_of_buffer(count, UNCHANGED)
	end
	if manip.close then
		manip:close()
	end
	local found = { area = area, kinds = kinds, nodes = runs, param2 = param2, extras = extras.read(area, timed) }
	return found, rawget(places, core.CONTENT_IGNORE) == nil
end

---Some nodes of a mapblock, with `ignore` for the rest.
---@param origin imagemap.Pos
---@param some imagemap.Nodes
---@return imagemap.Survey
function survey.of_nodes(origin, some)
	local kinds, places = new_kinds()
	local function runs_of(field, elsewhere, codes)
		for index = 1, blocks.NODES do
			buffer[index] = some[index] and some[index][field] or elsewhere
		end
		return runs_of_buffer(blocks.NODES, codes)
	end
	local runs, param2 = runs_of("id", core.CONTENT_IGNORE, places), runs_of("param2", 0, UNCHANGED)
	return { area = blocks.area(origin), kinds = kinds, nodes = runs, param2 = param2, extras = {} }
end

return survey
