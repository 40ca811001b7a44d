-- A progress bar on one player's screen.

---@class imagemap.progress_bar
local progress_bar = {}

local WIDTH, HEIGHT, BORDER = 360, 14, 3
-- Made by the client, since a pack has no textures.
local PIXEL = "[combine:1x1^[noalpha^[colorize:%s:255^[opacity:%d"
local TRACK, FILL = PIXEL:format("#101820", 200), PIXEL:format("#60c858", 255)
local TYPE_FIELD = core.features.hud_def_type_field and "type" or "hud_elem_type"

---@type table<string, {track: integer, fill: integer, label: integer, text: string?}>
local bars = {}

---@param player core.Player
---@param kind string
---@param element table
---@return integer
local function add(player, kind, element)
	element[TYPE_FIELD], element.position = kind, { x = 0.5, y = 0.75 }
	return player:hud_add(element)
end

---@param label string
---@param fraction number
---@return string
function progress_bar.caption(label, fraction)
	return ("%s: %d%%"):format(label, math.floor(fraction * 100))
end

---@param name string
---@param label string
---@param fraction number
function progress_bar.show(name, label, fraction)
	local player, text = core.get_player_by_name(name), progress_bar.caption(label, fraction)
	if not player then
		return
	end
	bars[name] = bars[name] or {
		track = add(player, "image", {
			text = TRACK,
			scale = { x = WIDTH + 2 * BORDER, y = HEIGHT + 2 * BORDER },
		}),
		fill = add(player, "image", {
			text = FILL,
			scale = { x = 0, y = HEIGHT },
			offset = { x = -WIDTH / 2, y = 0 },
			alignment = { x = 1, y = 0 },
			z_index = 1,
		}),
		label = add(player, "text", { number = 0xFFFFFF, offset = { x = 0, y = -2 * HEIGHT } }),
	}
	local bar = bars[name]
	if bar.text ~= text then
		bar.text = text
		player:hud_change(bar.label, "text", text)
		player:hud_change(bar.fill, "scale", { x = math.floor(WIDTH * fraction), y = HEIGHT })
	end
end

---@param name string
function progress_bar.hide(name)
	local player, bar = core.get_player_by_name(name), bars[name]
	bars[name] = nil
	if player and bar then
		player:hud_remove(bar.track)
		player:hud_remove(bar.fill)
		player:hud_remove(bar.label)
	end
end

core.register_on_leaveplayer(function(player)
	bars[player:get_player_name()] = nil
end)

return progress_bar
