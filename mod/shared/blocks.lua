-- Mapblocks and boxes. A mapblock goes by its lowest corner, and its nodes count from 1 in the engine's order.

---@class imagemap.blocks
local blocks = { SIDE = 16, NODES = 4096 }

local floor = math.floor

---The same number for all nodes of one mapblock.
---@param x number
---@param y number
---@param z number
---@return number
function blocks.key(x, y, z)
	return (floor(z / 16) * 8192 + floor(y / 16)) * 8192 + floor(x / 16)
end

---@param x number
---@param y number
---@param z number
---@return imagemap.Pos
function blocks.origin(x, y, z)
	return vector.new(x - x % 16, y - y % 16, z - z % 16)
end

---@param x number
---@param y number
---@param z number
---@return integer
function blocks.index(x, y, z)
	return z % 16 * 256 + y % 16 * 16 + x % 16 + 1
end

---@param origin imagemap.Pos
---@param index integer
---@return number x
---@return number y
---@return number z
function blocks.node(origin, index)
	return origin.x + (index - 1) % 16, origin.y + floor((index - 1) / 16) % 16, origin.z + floor((index - 1) / 256)
end

---@param origin imagemap.Pos
---@return imagemap.Area
function blocks.area(origin)
	return { min = origin, max = vector.add(origin, 15) }
end

---@param area imagemap.Area
---@param by number
---@return imagemap.Area
function blocks.grown(area, by)
	return { min = vector.subtract(area.min, by), max = vector.add(area.max, by) }
end

---The area at every height.
---@param area imagemap.Area
---@return imagemap.Area
function blocks.columns(area)
	local min, max = area.min, area.max
	return { min = vector.new(min.x, -math.huge, min.z), max = vector.new(max.x, math.huge, max.z) }
end

---@param one imagemap.Area
---@param other imagemap.Area?
---@return imagemap.Area
function blocks.joined(one, other)
	other = other or one
	return { min = (vector.sort(one.min, other.min)), max = select(2, vector.sort(one.max, other.max)) }
end

---@param one imagemap.Area
---@param other imagemap.Area
---@return imagemap.Area?
function blocks.overlap(one, other)
	local min, max = select(2, vector.sort(one.min, other.min)), vector.sort(one.max, other.max)
	return min.x <= max.x and min.y <= max.y and min.z <= max.z and { min = min, max = max } or nil
end

---@param area imagemap.Area
---@param x number
---@param y number
---@param z number
---@return boolean
function blocks.contains(area, x, y, z)
	local min, max = area.min, area.max
	return x >= min.x and x <= max.x and y >= min.y and y <= max.y and z >= min.z and z <= max.z
end

---@param areas imagemap.Area[]
---@param area imagemap.Area
---@return boolean
function blocks.touches(areas, area)
	local min, max = area.min, area.max
	for _, other in ipairs(areas) do
		local low, high = other.min, other.max
		if low.x <= max.x and high.x >= min.x and low.y <= max.y and high.y >= min.y
			and low.z <= max.z and high.z >= min.z then
			return true
		end
	end
	return false
end

---Those that an area touches, each column from the top down, as sunlight goes.
---@param area imagemap.Area
---@return imagemap.Pos[]
function blocks.of(area)
	local origins, first, last = {}, blocks.origin(area.min.x, area.min.y, area.min.z), area.max
	for z = first.z, last.z, 16 do
		for x = first.x, last.x, 16 do
			for y = last.y - last.y % 16, first.y, -16 do
				origins[#origins + 1] = vector.new(x, y, z)
			end
		end
	end
	return origins
end

---A mapblock that is still to come can already hold a layer of ground, or a part of a tree.
---@param origin imagemap.Pos
---@param get_node fun(pos: imagemap.Pos): core.Node
---@return boolean
function blocks.is_generated(origin, get_node)
	return get_node(vector.add(origin, 8)).name ~= "ignore" and get_node(origin).name ~= "ignore"
		and get_node(vector.add(origin, 15)).name ~= "ignore"
end

return blocks
