-- Unpacks the regions that are needed into the placer's boxes, and keeps the last few.

local import = ... ---@type imagemap.Import
local archive = import("archive") ---@type imagemap.archive
local session = import("session") ---@type imagemap.pack_session

---@class imagemap.regions
local regions = {}

-- Enough for land that is generated row by row, so that a region is not unpacked again for each row beside it.
local KEPT = 40
-- Lua passes no more than 8,000 values to a function.
local MOST_BYTES_AT_ONCE = 6000
local ENTRIES, BOXES, GROUND, LIGHT = 3, 1, 2, 3
local manifest = session.manifest
local band, bor, lshift, rshift, char = bit.band, bit.bor, bit.lshift, bit.rshift, string.char

---The first slots stand for no material.
local MARKS = { [0] = "footprint", "beside_water", "beside_air" }

---Boxes, six bytes each as the placer takes them.
---@class imagemap.PackedBlock
---@field boxes string[] One or more in each.
---@field rock string[] The boxes that may have ores.
---@field beside_water string[] Where the map's water would spill.
---@field beside_air string[] From where a liquid would flow in.

---All the mapblocks above each other. Its heights are the world's.
---@class imagemap.PackedColumn
---@field footprint string[] Squares of the columns that the map has.
---@field lowest integer Ground.
---@field highest integer Of anything.
---@field shade [integer, integer]? From where to where anything stands on the ground.
---@field blocks table<integer, imagemap.PackedBlock?> By their lowest Y.

---@type {number: integer, columns: imagemap.PackedColumn[]}[]
local kept = {}

---@param slot integer
---@param level integer
---@param height integer
---@param x integer
---@param y integer
---@param z integer
---@return string
function regions.box(slot, level, height, x, y, z)
	return char(band(slot, 255), rshift(slot, 8), level * 16 + height - 1, x, y, z)
end

---@param column imagemap.PackedColumn
---@param bottom integer
---@return imagemap.PackedBlock
local function block_at(column, bottom)
	column.blocks[bottom] = column.blocks[bottom] or { boxes = {}, rock = {}, beside_water = {}, beside_air = {} }
	return column.blocks[bottom]
end

---@param slot integer
---@return boolean
local function is_rock(slot)
	return manifest.materials[slot + 1].name == "ore_stone"
end

---At another sea level than it was packed for, a box may reach into the next mapblock.
---@param column imagemap.PackedColumn
---@param slot integer
---@param shape integer
---@param spot integer
---@param y integer
local function add_box(column, slot, shape, spot, y)
	local level, height, bottom = rshift(shape, 4), band(shape, 15) + 1, y - y % 16
	local fitting, mark = math.min(height, bottom + 16 - y), MARKS[slot]
	local box = regions.box(slot, level, fitting, band(spot, 15), y - bottom, rshift(spot, 4))
	local list = mark == "footprint" and column.footprint or block_at(column, bottom)[mark or "boxes"]
	list[#list + 1] = box
	if is_rock(slot) then
		table.insert(block_at(column, bottom).rock, box)
	end
	if fitting < height then
		add_box(column, slot, shape - fitting, spot, bottom + 16)
	end
end

---@param bytes string
---@return imagemap.PackedColumn[]
local function unpack_region(bytes)
	local place, columns = 1, {}
	local function next_number()
		local low, high = bytes:byte(place, place + 1)
		place = place + 2
		return low + 256 * high
	end
	local function next_height()
		return next_number() - 32768 + session.sealevel
	end
	local count = next_number() + 65536 * next_number()
	local spots = #bytes - 3 * count
	local shapes, lifts = spots + count, spots + 2 * count
	-- A string for each box would take most of the time, so those that need nothing more go as one.
	local box, plain = 0, {}
	for number = 1, (manifest.regions.side / 16) ^ 2 do
		local column = { footprint = {}, blocks = {}, lowest = next_height(), highest = next_height() }
		local shade = { next_height(), next_height() }
		columns[number], column.shade = column, shade[1] <= shade[2] and shade or nil
		for _ = 1, next_number() do
			local bottom, slot, spot = next_height(), next_number(), 0
			local is_plain = bottom % 16 == 0 and not MARKS[slot] and not is_rock(slot)
			local filled = 0
			for _ = 1, next_number() do
				box = box + 1
				spot = band(spot + bytes:byte(spots + box), 255)
				local shape, lift = bytes:byte(shapes + box), bytes:byte(lifts + box)
				if is_plain and filled < MOST_BYTES_AT_ONCE then
					plain[filled + 1], plain[filled + 2], plain[filled + 3] = band(slot, 255), rshift(slot, 8), shape
					plain[filled + 4], plain[filled + 5], plain[filled + 6] = band(spot, 15), lift, rshift(spot, 4)
					filled = filled + 6
				else
					add_box(column, slot, shape, spot, bottom + lift)
				end
			end
			if filled > 0 then
				table.insert(block_at(column, bottom).boxes, char(unpack(plain, 1, filled)))
			end
		end
	end
	return columns
end

---The number of the region around a node, and the node's place in it.
---@param x integer
---@param z integer
---@return integer? number
---@return integer x
---@return integer z
local function locate(x, z)
	local grid = manifest.regions
	local across, down = math.floor((x - grid.x) / grid.side), math.floor((z - grid.z) / grid.side)
	local is_inside = across >= 0 and across < grid.across and down >= 0 and down < grid.down
	return is_inside and down * grid.across + across or nil, (x - grid.x) % grid.side, (z - grid.z) % grid.side
end

---@param x integer
---@param z integer
---@return imagemap.PackedColumn?
function regions.column(x, z)
	local number, east, north = locate(x, z)
	if not number then
		return nil
	end
	local region
	for place = #kept, 1, -1 do
		region = kept[place].number == number and table.remove(kept, place) or region
	end
	region = region or { number = number, columns = unpack_region(archive.entry(BOXES + ENTRIES * number)) }
	table.insert(kept, 1, region)
	kept[KEPT + 1] = nil
	return region.columns[rshift(north, 4) * manifest.regions.side / 16 + rshift(east, 4) + 1]
end

---Whether the map has all of its columns.
---@param column imagemap.PackedColumn
---@return boolean
function regions.is_whole(column)
	return #column.footprint == 1 and rshift(column.footprint[1]:byte(3), 4) == 4
end

---Where ores may go, in the placer's form.
---@param boxes string[]
---@return string
function regions.rock_mask(boxes)
	local columns, bytes = {}, {}
	for _, box in ipairs(boxes) do
		local shape, left, y, front = box:byte(3, 6)
		local width, heights = lshift(1, rshift(shape, 4)), lshift(lshift(2, band(shape, 15)) - 1, y)
		for z = front, front + width - 1 do
			for index = z * 16 + left + 1, z * 16 + left + width do
				columns[index] = bor(columns[index] or 0, heights)
			end
		end
	end
	for index = 1, 256 do
		bytes[2 * index - 1], bytes[2 * index] = band(columns[index] or 0, 255), rshift(columns[index] or 0, 8)
	end
	return char(unpack(bytes))
end

---Only for a chunk that is as wide as a region, and as high as the one that it was packed for.
---@param chunk imagemap.Area
---@return imagemap.Daylight?
function regions.daylight(chunk)
	local side, number, east, north = manifest.regions.side, locate(chunk.min.x, chunk.min.z)
	local is_usual = east == 0 and north == 0 and vector.equals(vector.add(chunk.min, side - 1), chunk.max)
	local bytes, place = number and is_usual and archive.entry(LIGHT + ENTRIES * number) or "", 1
	while place < #bytes do
		local a, b, c, d = bytes:byte(place, place + 3)
		local low, high = a + 256 * b - 32768 + session.sealevel, c + 256 * d - 32768 + session.sealevel
		local start = place + 4
		place = start + side * side * (high - low + 1)
		if low >= chunk.min.y and high <= chunk.max.y then
			local area = { min = vector.new(chunk.min.x, low, chunk.min.z), max = vector.new(chunk.max.x, high, chunk.max.z) }
			return { area = area, levels = bytes:sub(start, place - 1) }
		end
	end
end

---What the map has at a node.
---@param x integer
---@param z integer
---@return {top: integer, class: string?, water: integer}? `top` counts from the sea's surface.
function regions.ground(x, z)
	local number, east, north = locate(x, z)
	if not number then
		return nil
	end
	local bytes, side, top = archive.entry(GROUND + ENTRIES * number), manifest.regions.side, 0
	local index, plane = north * side + east + 1, side * side
	for place = index - east, index do
		top = (top + bytes:byte(place) + 256 * bytes:byte(plane + place)) % 65536
	end
	local class, water = bytes:byte(2 * plane + index), bytes:byte(3 * plane + index)
	return water < 255 and { top = top - 32768, class = (manifest.classes or {})[class], water = water } or nil
end

---The nodes in the map's space that have metadata, such as the chests of a dungeon that was there.
---@param area imagemap.Area
---@return imagemap.Pos[]
function regions.owned_metadata(area)
	local found, owned = {}, manifest.owned
	for _, pos in ipairs(core.find_nodes_with_meta(area.min, area.max)) do
		local y = pos.y - session.sealevel
		found[#found + 1] = y >= owned[1] and y <= owned[2] and regions.ground(pos.x, pos.z) and pos or nil
	end
	return found
end

---The node over the ground or the water of a column, if the map has that.
---@param pos imagemap.Pos
---@return imagemap.Pos?
function regions.feet_at(pos)
	local ground = regions.ground(pos.x, pos.z)
	return ground and vector.new(pos.x, session.sealevel + ground.top + 1, pos.z)
end

return regions
