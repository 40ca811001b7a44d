-- A world for a lesson has day, no damage and no monsters, and everyone can fly.
-- It changes no setting, since the game would save that for all its other worlds.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local failure = import("shared/failure") ---@type imagemap.failure
local session = import("session") ---@type imagemap.pack_session

-- As fractions of a day. The client moves the sun by itself, so it is put back now and then.
local MORNING, AFTERNOON = 0.42, 0.58
-- Some games set a player's privileges and armour when they join.
local AFTER_THE_GAME = 0.5

local function keep_daylight()
	local time = core.get_timeofday()
	if time < MORNING - 0.01 or time > AFTERNOON then
		core.set_timeofday(MORNING)
	end
end

---@param name string
local function equip(name)
	local player, privileges = core.get_player_by_name(name), core.get_player_privs(name)
	if player then
		local armour = player:get_armor_groups()
		privileges.fly, privileges.fast, armour.immortal = true, true, 1
		core.set_player_privs(name, privileges)
		player:set_armor_groups(armour)
	end
end

---A mod that adds one may go on to use it, so it goes at its first step.
local function banish_monsters()
	for _, definition in pairs(core.registered_entities) do
		if definition.type == "monster" or definition.spawn_class == "hostile" then
			definition.on_step = function(entity)
				entity.object:remove()
			end
		end
	end
end

if session.manifest.is_lesson then
	desk.is_lesson = true
	core.register_globalstep(keep_daylight)
	core.register_on_mods_loaded(banish_monsters)
	core.register_on_player_hpchange(function(_, change)
		return math.max(change, 0), change < 0
	end, true)
	core.register_on_joinplayer(function(player)
		equip(player:get_player_name())
		core.after(AFTER_THE_GAME, failure.logged(equip), player:get_player_name())
	end)
end
