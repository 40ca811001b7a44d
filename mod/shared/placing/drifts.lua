-- The nodes that come and go on a map by themselves.

---@class imagemap.drifts
local drifts = {}

-- What spreads or changes by itself: grass, flowers, mushrooms and insects.
local LIVING_GROUPS = { "spreading_dirt_type", "flora", "mushroom", "catchable" }

---@param definition table
---@return boolean
function drifts.is_living(definition)
	for _, group in ipairs(LIVING_GROUPS) do
		if (definition.groups or {})[group] then
			return true
		end
	end
	-- Insects hide as such nodes.
	return definition.drawtype == "airlike" and definition.walkable == false
end

---@param definition table
---@return imagemap.Drift?
function drifts.of(definition)
	local groups, is_free = definition.groups or {}, definition.walkable == false
	if definition.liquidtype == "flowing" or groups.water or is_free and definition.drawtype == "airlike" then
		return "fluid"
	elseif groups.spreading_dirt_type or groups.soil then
		return "soil"
	end
	return drifts.is_living(definition) and "plant" or nil
end

return drifts
