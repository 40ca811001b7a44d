-- Lines up one mapblock's ready boxes for the placer, with those that depend on the world around the map.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local regions = import("regions") ---@type imagemap.regions
local session = import("session") ---@type imagemap.pack_session

---@class imagemap.batches
local batches = {}

local manifest = session.manifest
local WHOLE_BLOCK = { regions.box(0, 4, 1, 0, 0, 0) }

---@type table<string, integer>
local slots = {}
for place, material in ipairs(manifest.materials) do
	slots[material.name] = slots[material.name] or place - 1
end

local has_deep_ores = manifest.is_decorated and core.settings:get_bool("imagemap_deep_ores", false)

---Adds a box over each square, for the heights that lie in the block.
---@param boxes string[]
---@param squares string[]
---@param role string
---@param low number From the block's bottom, like `high`.
---@param high number
local function raise(boxes, squares, role, low, high)
	low, high = math.max(low, 0), math.min(high, 15)
	for _, square in ipairs(low <= high and squares or {}) do
		local shape, x, _, z = square:byte(3, 6)
		boxes[#boxes + 1] = regions.box(slots[role], math.floor(shape / 16), high - low + 1, x, low, z)
	end
end

---@param origin imagemap.Pos
---@param column imagemap.PackedColumn?
---@return string[]
function batches.sea(origin, column)
	local boxes, top = {}, session.sea_top
	local is_covered = column and regions.is_whole(column)
	if top and not (is_covered and origin.y + 15 <= session.sealevel + manifest.owned[2]) then
		for place, layer in ipairs(manifest.sea) do
			local next_depth = (manifest.sea[place + 1] or {})[2] or math.huge
			raise(boxes, WHOLE_BLOCK, layer[1], top - next_depth + 1 - origin.y, top - layer[2] - origin.y)
		end
	end
	return boxes
end

---What a node of a blank chunk will be, unless it is the map's.
---@param pos imagemap.Pos
---@return string
local function wetness_of_blank(pos)
	local depth = (session.sea_top or -math.huge) - pos.y
	return depth < 0 and "floodable" or depth < manifest.sea[2][2] and "sea" or "tight"
end

---@param pos imagemap.Pos
---@return string
local function wetness_in_world(pos)
	return nodes.kind(core.get_node(pos).name).wetness
end

---Stops each node of the rim through which liquid would leave the map or enter it.
---@param boxes string[]
---@param origin imagemap.Pos
---@param rim string[]
---@param leaking string Besides a liquid that is not the map's.
---@param wetness fun(pos: imagemap.Pos): string
local function plug(boxes, origin, rim, leaking, wetness)
	local pos = vector.new(0, 0, 0)
	for _, box in ipairs(rim) do
		local shape, left, bottom, front = box:byte(3, 6)
		local width = 2 ^ math.floor(shape / 16)
		for node = 0, width * width * (shape % 16 + 1) - 1 do
			local x, z = left + node % width, front + math.floor(node / width) % width
			local y = bottom + math.floor(node / width / width)
			pos.x, pos.y, pos.z = origin.x + x, origin.y + y, origin.z + z
			local found = wetness(pos)
			if found == leaking or found == "liquid" then
				boxes[#boxes + 1] = regions.box(slots.stone, 0, 1, x, y, z)
			end
		end
	end
end

---Later boxes go over earlier ones.
---@param origin imagemap.Pos
---@param column imagemap.PackedColumn?
---@param over "air"|"land"|"expected" Plain air gets the sea too. What is expected has no plugs, since they vary.
---@return imagemap.BlockBatch?
function batches.of(origin, column, over)
	local is_blank = over == "air"
	local boxes, rock = is_blank and batches.sea(origin, column) or {}, {}
	if column then
		local block = column.blocks[origin.y]
		local sea = session.sealevel - origin.y
		local floor, ceiling = sea + manifest.owned[1], sea + manifest.owned[2]
		if not is_blank or #boxes > 0 then
			-- Air that is stamped loses its sunlight, so a blank block is cleared only of the sea.
			raise(boxes, column.footprint, "air", floor, is_blank and math.min(ceiling, session.sea_top - origin.y) or ceiling)
		end
		if session.singlenode then
			raise(boxes, column.footprint, "stone", 0, floor - 1)
			raise(rock, has_deep_ores and column.footprint or {}, "stone", 0, floor - 1)
		end
		if block then
			local wetness = is_blank and wetness_of_blank or wetness_in_world
			boxes[#boxes + 1] = block.boxes[1] and table.concat(block.boxes)
			plug(boxes, origin, over == "expected" and {} or block.beside_water, "floodable", wetness)
			if over == "land" or is_blank and origin.y <= (session.sea_top or -math.huge) then
				plug(boxes, origin, block.beside_air, "sea", wetness)
			end
			for _, box in ipairs(block.rock) do
				rock[#rock + 1] = box
			end
		end
	end
	return boxes[1] and { origin = origin, boxes = table.concat(boxes), rock = rock[1] and regions.rock_mask(rock) }
end

---The plugs that a built block needs, now that a generator has written these nodes.
---@param origin imagemap.Pos
---@param column imagemap.PackedColumn
---@param written imagemap.Nodes
---@return imagemap.BlockBatch?
function batches.plugs(origin, column, written)
	local boxes, block = {}, column.blocks[origin.y]
	local function wetness(pos)
		return written[blocks.index(pos.x, pos.y, pos.z)] and wetness_in_world(pos) or "tight"
	end
	plug(boxes, origin, block and block.beside_water or {}, "floodable", wetness)
	plug(boxes, origin, block and block.beside_air or {}, "sea", wetness)
	return boxes[1] and { origin = origin, boxes = table.concat(boxes) }
end

---@return imagemap.Change
function batches.new_change()
	local materials = manifest.materials
	return {
		batch = {}, materials = materials, patch = "", names = {}, clear = {}, extras = {}, drains = false, emptied = {},
	}
end

---@param change imagemap.Change
---@param batch imagemap.BlockBatch?
function batches.add(change, batch)
	if batch then
		change.area = blocks.joined(blocks.area(batch.origin), change.area)
		table.insert(change.batch, batch)
	end
end

return batches
