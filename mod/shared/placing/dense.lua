-- Places boxes through a table of nodes, where they are so many and so small that stamping each would take longer.

local import = ... ---@type imagemap.Import
local brushes = import("shared/placing/brushes") ---@type imagemap.brushes

---@class imagemap.dense
local dense = {}

local BOX_BYTES = 6
-- One stamp takes as long as so many nodes in a table.
local NODES_A_STAMP = 50
local band, lshift, rshift = bit.band, bit.lshift, bit.rshift

---@type integer[]
local contents = {}

---@param batch imagemap.BlockBatch[]
---@param volume integer
---@return boolean
local function is_worth_it(batch, volume)
	local bytes = 0
	for _, block in ipairs(batch) do
		bytes = bytes + #block.boxes
	end
	return rawget(_G, "jit") ~= nil and bytes / BOX_BYTES * NODES_A_STAMP > volume
end

---Only for plain air, since it writes every node of the area.
---@param manip core.VoxelManip
---@param area imagemap.Area All of the manip.
---@param materials imagemap.Material[]
---@param batch imagemap.BlockBatch[]
---@return imagemap.BlockBatch[] rest What is still to be stamped.
function dense.place(manip, area, materials, batch)
	local min, max = area.min, area.max
	local up = max.x - min.x + 1
	local north = up * (max.y - min.y + 1)
	local volume, air = north * (max.z - min.z + 1), core.CONTENT_AIR
	if not is_worth_it(batch, volume) then
		return batch
	end
	for index = 1, volume do
		contents[index] = air
	end
	local ids, rest = {}, {}
	for place, block in ipairs(batch) do
		local boxes, origin, others = block.boxes, block.origin, {}
		local corner = (origin.z - min.z) * north + (origin.y - min.y) * up + origin.x - min.x + 1
		for start = 1, #boxes, BOX_BYTES do
			local low, high, shape, x, y, z = boxes:byte(start, start + BOX_BYTES - 1)
			local slot = high * 256 + low
			if ids[slot] == nil then
				local brush = brushes.of(materials[slot + 1])
				ids[slot] = brush.node.param2 == 0 and not brush.wakes and core.get_content_id(brush.node.name)
			end
			local id, level = ids[slot], rshift(shape, 4)
			if id then
				local first, last = corner + z * north + y * up + x, lshift(1, level) - 1
				-- One loop, because LuaJIT is slow at short ones inside each other.
				for node = 0, lshift(band(shape, 15) + 1, 2 * level) - 1 do
					local row = rshift(node, level)
					contents[first + rshift(row, level) * up + band(row, last) * north + band(node, last)] = id
				end
			else
				others[#others + 1] = boxes:sub(start, start + BOX_BYTES - 1)
			end
		end
		rest[place] = { origin = origin, boxes = table.concat(others), rock = block.rock }
	end
	manip:set_data(contents)
	return rest
end

return dense
