-- Keeps a player in the air for as long as there is nothing safe to land on. It changes no node.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local footing = import("shared/players/footing") ---@type imagemap.footing

---@class imagemap.hover
---@field is_land_changing boolean While it is, the ground that is there may be about to go.
local hover = { is_land_changing = false }

local LONGEST_DROP = 160
-- The server learns of a new speed late, and would cancel the old one twice.
local MICROSECONDS_BETWEEN_BRAKES = 1e6

---@type table<string, {gravity: number, braked: number, awaited: imagemap.Pos?}?>
local hovering = {}

---@param player core.Player
function hover.start(player)
	local name = player:get_player_name()
	hovering[name] = hovering[name] or { gravity = player:get_physics_override().gravity, braked = -math.huge }
	player:set_physics_override({ gravity = 0 })
end

---@param name string
function hover.stop(name)
	local player, state = core.get_player_by_name(name), hovering[name]
	hovering[name] = nil
	if player and state and player:get_physics_override().gravity == 0 then
		player:set_physics_override({ gravity = state.gravity })
	end
end

---@param name string
---@return boolean
function hover.has(name)
	return hovering[name] ~= nil
end

---@param pos imagemap.Pos
---@param state {awaited: imagemap.Pos?}
---@return boolean
local function is_over_ground(pos, state)
	for y = pos.y, pos.y - LONGEST_DROP, -1 do
		local under = vector.new(pos.x, y, pos.z)
		local matter = footing.matter_at(under)
		if matter == "missing" and not (state.awaited and vector.equals(state.awaited, under)) then
			state.awaited = under
			core.emerge_area(under, under)
		end
		if matter ~= "free" then
			return matter ~= "missing" and matter ~= "harmful"
		end
	end
	return false
end

core.register_globalstep(failure.logged(function()
	for name, state in pairs(hovering) do
		local player = core.get_player_by_name(name)
		if not player or not hover.is_land_changing and is_over_ground(vector.round(player:get_pos()), state) then
			hover.stop(name)
		else
			-- Games set the gravity too.
			if player:get_physics_override().gravity ~= 0 then
				state.gravity = player:get_physics_override().gravity
				player:set_physics_override({ gravity = 0 })
			end
			local rise = player:get_velocity().y
			if math.abs(rise) > 0.1 and core.get_us_time() > state.braked + MICROSECONDS_BETWEEN_BRAKES then
				state.braked = core.get_us_time()
				player:add_velocity(vector.new(0, -rise, 0))
			end
		end
	end
end))

core.register_on_leaveplayer(function(player)
	hovering[player:get_player_name()] = nil
end)

return hover
