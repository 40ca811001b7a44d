-- Shows each player the nearest marks, through walls and hills.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local failure = import("shared/failure") ---@type imagemap.failure
local marks = import("shared/class/marks") ---@type imagemap.marks

local MOST_SHOWN, SECONDS, COLOUR = 8, 1, 0xFFE066
-- A mark that lies this nearly behind another shows only its number, since their words would run together.
local LEAST_ANGLE, UNDERFOOT = math.rad(15), 4
local TYPE_FIELD = core.features.hud_def_type_field and "type" or "hud_elem_type"

---By player: the id of each waypoint, by its place and text.
---@type table<string, table<string, integer>?>
local shown = {}

---@param pos imagemap.Pos
---@param all {feet: imagemap.Pos}[] The nearest first.
---@param place integer
---@return boolean
local function is_behind_another(pos, all, place)
	for nearer = 1, place - 1 do
		local one, other = vector.subtract(all[nearer].feet, pos), vector.subtract(all[place].feet, pos)
		if vector.length(one) > UNDERFOOT and vector.angle(one, other) < LEAST_ANGLE then
			return true
		end
	end
	return false
end

---@param player core.Player
---@param all {label: string, number: string, feet: imagemap.Pos}[] They are sorted.
local function update(player, all)
	local name, pos, now = player:get_player_name(), player:get_pos(), {}
	local before = shown[name] or {}
	table.sort(all, function(one, other)
		return vector.distance(one.feet, pos) < vector.distance(other.feet, pos)
	end)
	for place = 1, math.min(#all, MOST_SHOWN) do
		local is_behind, feet = is_behind_another(pos, all, place), all[place].feet
		local label = is_behind and all[place].number or all[place].label
		local key = core.pos_to_string(feet) .. label
		now[key], before[key] = before[key] or now[key] or player:hud_add({
			[TYPE_FIELD] = "waypoint", name = label, number = COLOUR, precision = is_behind and 0 or 1,
			world_pos = vector.offset(feet, 0, 2, 0),
		}), nil
	end
	for _, id in pairs(before) do
		player:hud_remove(id)
	end
	shown[name] = now
end

local function update_all()
	core.after(SECONDS, failure.logged(update_all))
	local all = {}
	for number, mark in ipairs(marks.all()) do
		all[number] = { label = marks.label(mark, number), number = tostring(number), feet = mark.feet }
	end
	for _, player in ipairs(core.get_connected_players()) do
		update(player, all)
	end
end

if desk.keeper == core.get_current_modname() then
	core.after(0, failure.logged(update_all))
	core.register_on_leaveplayer(function(player)
		shown[player:get_player_name()] = nil
	end)
end
