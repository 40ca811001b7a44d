-- Reads an area of the world for the library.

local import = ... ---@type imagemap.Import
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

---@param area imagemap.Area Whole mapblocks.
---@return imagemap.Survey
---@return boolean is_generated Whether all of it is.
function survey.take(area)
	local manip = core.get_voxel_manip(area.min, area.max)
	local count = (area.max.x - area.min.x + 1) * (area.max.y - area.min.y + 1) * (area.max.z - area.min.z + 1)
	local kinds, timed = {}, {}
	local places = setmetatable({}, {
		__index = function(known, id)
			local name = core.get_name_from_content_id(id)
			if (core.registered_nodes[name] or {}).on_timer then
				timed[#timed + 1] = name
			end
			known[id], kinds[#kinds + 1] = #kinds, nodes.kind(name)
			return known[id]
		end,
	})
	manip:get_data(buffer)
	local runs = runs_of_buffer(count, places)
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

return survey
