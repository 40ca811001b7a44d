-- What a node is to a player, and where one can stand.

---@class imagemap.footing
local footing = {}

---@alias imagemap.Matter "missing"|"solid"|"liquid"|"harmful"|"support"|"free"

local FURTHEST, HIGHEST, LOWEST = 48, 24, -8
local SAFE_STEP = 4
local ELBOW_ROOM, SPOTS_TRIED, GOLDEN_ANGLE = 1.5, 80, 2.39996

---@param player core.Player
---@return imagemap.Pos
function footing.feet_of(player)
	return vector.round(vector.offset(player:get_pos(), 0, 0.25, 0))
end

---@param pos imagemap.Pos
---@return imagemap.Matter
function footing.matter_at(pos)
	local name = core.get_node(pos).name
	local definition = core.registered_nodes[name] or { walkable = true, drawtype = "normal" }
	if name == "ignore" then
		return "missing"
	elseif definition.walkable then
		-- A player can share a node with a slab, a door or a stair.
		return (definition.drawtype == "nodebox" or definition.drawtype == "mesh") and "support" or "solid"
	elseif (definition.damage_per_second or 0) > 0 or core.get_item_group(name, "lava") > 0 then
		return "harmful"
	elseif definition.liquidtype ~= "none" then
		return "liquid"
	end
	return definition.climbable and "support" or "free"
end

---A player is wider than the middle of a node, and a step from the edge is soon taken.
---@param feet imagemap.Pos
---@return boolean
function footing.is_beside_harm(feet)
	for way = 0, 26 do
		local pos = vector.offset(feet, way % 3 - 1, math.floor(way / 9) - 1, math.floor(way / 3) % 3 - 1)
		if footing.matter_at(pos) == "harmful" then
			return true
		end
	end
	return false
end

---@param feet imagemap.Pos
---@return boolean
local function is_on_a_brink(feet)
	for way = 0, 8 do
		local beside = vector.offset(feet, 2 * (way % 3 - 1), 0, 2 * (math.floor(way / 3) - 1))
		if core.line_of_sight(beside, vector.offset(beside, 0, -SAFE_STEP, 0)) then
			return true
		end
	end
	return false
end

---The highest in a column, at about the same height.
---@param near imagemap.Pos
---@return imagemap.Pos? feet
local function dry_ground(near)
	local room = 0
	for rise = HIGHEST, LOWEST, -1 do
		local matter = footing.matter_at(vector.offset(near, 0, rise, 0))
		if matter ~= "free" and room > 0 then
			local feet = vector.offset(near, 0, rise + 1, 0)
			local has_room = matter == "solid" and room > 1
			return has_room and not footing.is_beside_harm(feet) and not is_on_a_brink(feet) and feet or nil
		end
		room = matter == "free" and room + 1 or 0
	end
end

---Looks only in land that is in memory, and more coarsely further out.
---@param from imagemap.Pos
---@return imagemap.Pos? feet
function footing.nearest_dry_ground(from)
	local radius = 1
	while radius <= FURTHEST do
		for way = 0, 23 do
			local angle = way * math.pi / 12
			local feet = dry_ground(vector.round(vector.offset(from, radius * math.cos(angle), 0, radius * math.sin(angle))))
			if feet then
				return feet
			end
		end
		radius = radius + 1 + math.floor(radius / 12)
	end
end

---@param feet imagemap.Pos
---@param player core.Player
---@return boolean
local function is_taken(feet, player)
	for _, other in ipairs(core.get_connected_players()) do
		if other ~= player and vector.distance(footing.feet_of(other), feet) < ELBOW_ROOM then
			return true
		end
	end
	return false
end

---A class arrives at one place. Each gets a spot in sight of it, and not the inside of another's head.
---@param feet imagemap.Pos
---@param player core.Player
---@return imagemap.Pos
function footing.beside_others(feet, player)
	for try = 1, is_taken(feet, player) and SPOTS_TRIED or 0 do
		local radius, angle = ELBOW_ROOM * math.sqrt(try), try * GOLDEN_ANGLE
		local spot = vector.round(vector.offset(feet, radius * math.cos(angle), 0, radius * math.sin(angle)))
		local ground, head = footing.matter_at(vector.offset(spot, 0, -1, 0)), vector.offset(spot, 0, 1, 0)
		if (ground == "solid" or ground == "support") and footing.matter_at(spot) == "free" and not is_taken(spot, player)
			and core.line_of_sight(vector.offset(feet, 0, 1, 0), head) and not footing.is_beside_harm(spot) then
			return spot
		end
	end
	return feet
end

return footing
