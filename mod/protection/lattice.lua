-- Samples space so that every cube of a given side holds a sample. The lattice is skewed, so that it also
-- meets flat and thin shapes, which can lie between the planes of an upright one.

---@class imagemap.lattice
local lattice = {}

---@param side integer
---@return integer
local function nodes_a_sample(side)
	return math.max(1, side * side * side - 1)
end

---The finest lattice that brings the time for every node down to what is allowed.
---@param needed number
---@param allowed number
---@return integer
function lattice.side_for(needed, allowed)
	local side = 1
	while needed / nodes_a_sample(side) > allowed do
		side = side + 1
	end
	return side
end

---Gives the nodes for which `x + side * y + side² * z` is a multiple of `side³ - 1`. In a cube, that sum
---takes side³ values in a row.
---@param area imagemap.Area
---@param side integer
---@return fun(): number?, number, number
function lattice.nodes(area, side)
	local min, max, period = area.min, area.max, nodes_a_sample(side)
	local x, y, z = math.huge, min.y - 1, min.z
	return function()
		x = x + period
		while x > max.x and z <= max.z do
			y, z = y < max.y and y + 1 or min.y, y < max.y and z or z + 1
			x = min.x + -(min.x + side * (y + side * z)) % period
		end
		return z <= max.z and x or nil, y, z
	end
end

return lattice
