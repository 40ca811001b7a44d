-- Reads an area of the world for the library.

local import = ... ---@type imagemap.Import
local blocks = import("blocks") ---@type imagemap.blocks
local extras = import("extras") ---@type imagemap.extras
local nodes = import("nodes") ---@type imagemap.nodes

---@class imagemap.survey
local survey = {}

local RUN = 65536

-- Reused, because a new table of a million entries takes longer to make than to fill.
---@type integer[]
local buffer = {}

---Crossing into the library costs by the table entry, so equal neighbours go as one.
---@param count integer
---@param codes table<integer, integer> What to write for each value in the buffer.
---@return number[]
local function runs_of_buffer(count, codes)
	local runs, length, start, value = {}, 0, 1, buffer[1]
	for index = 2, count do
		if buffer[index] ~= value then
			length = length + 1
			runs[length] = (index - start) * RUN + codes[value]
			start, value = index, buffer[index]
		end
	end
	runs[length + 1] = (count + 1 - start) * RUN + codes[value]
	return runs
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
	-- Most of what a map owns is sky, where param2 means nothing.
	local param2 = { count * RUN }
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
