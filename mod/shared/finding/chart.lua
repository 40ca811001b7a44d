-- /imagemap map: a picture of a whole map, with north, its named places, and where the player is.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local players = import("shared/players/players") ---@type imagemap.players

local S = core.get_translator("imagemap")
local escape = core.formspec_escape

---@class imagemap.chart
local chart = {}

---Each pack has a form of its own.
local FORM = core.get_current_modname() .. ":chart"
local LEFT, TOP, SIDE, LIST = 0.4, 1, 10, 10.8
local PIN, ROW, MOST_PLACES, MOST_LETTERS = 0.44, 0.62, 13, 28
local RED, BLUE = "#e02020ff", "#14326eff"

---By player: the places on the chart that is open.
---@type table<string, {name: string, feet: imagemap.Pos}[]>
local shown = {}

---@param x number
---@param y number
---@param colour string
---@param number integer?
---@return string
local function pin(x, y, colour, number)
	local left, top = x - PIN / 2, y - PIN / 2
	return ("box[%.2f,%.2f;%g,%g;#ffffffff]box[%.2f,%.2f;%g,%g;%s]")
		:format(left - 0.04, top - 0.04, PIN + 0.08, PIN + 0.08, left, top, PIN, PIN, colour)
		.. (number and ("label[%.2f,%.2f;%s]"):format(x - 0.12, y, string.char(64 + number)) or "")
end

---A button would cut a long name at both ends.
---@param name string
---@return string
local function shortened(name)
	local start = name:match("^" .. ("[^\128-\191][\128-\191]*"):rep(MOST_LETTERS))
	return start and start ~= name and start .. "…" or name
end

---The most important places whose pins do not cover each other, and then streets.
---@param names imagemap.Names?
---@param apart number In nodes.
---@return {name: string, feet: imagemap.Pos}[]
local function places_of(names, apart)
	local places, taken = {}, {}
	for _, rank in ipairs({ 5, 4, 3, 2, "street", 1, 0 }) do
		for _, entry in ipairs(names and names.entries or {}) do
			---@cast names imagemap.Names
			local is_wanted = #places < MOST_PLACES and (entry.rank == rank or entry.sort == rank) and not taken[entry.name]
			local feet = is_wanted and gazetteer.position(names, entry.feet)
			for _, place in ipairs(feet and places or {}) do
				feet = feet and math.max(math.abs(place.feet.x - feet.x), math.abs(place.feet.z - feet.z)) > apart and feet
			end
			if feet then
				places[#places + 1], taken[entry.name] = { name = entry.name, feet = feet }, true
			end
		end
	end
	return places
end

---@param player core.Player
---@param map imagemap.Map
---@param png string
function chart.show(player, map, png)
	local min, max, names, name = map.bounds.min, map.bounds.max, gazetteer.of(map), player:get_player_name()
	local width, length, pos = max.x - min.x + 1, max.z - min.z + 1, player:get_pos()
	local unit = SIDE / math.max(width, length)
	local left, top = LEFT + (SIDE - width * unit) / 2, TOP + (SIDE - length * unit) / 2
	---@param at imagemap.Pos
	local function on_chart(at)
		return left + (at.x - min.x + 0.5) * unit, top + (max.z - at.z + 0.5) * unit
	end
	local parts = {
		"formspec_version[4]size[20.4,11.8]",
		("label[%g,0.5;%s]label[%g,0.5;%s]")
			:format(LIST, escape(map.name), LEFT + SIDE / 2 - 0.6, escape("↑ " .. S("North"))),
		("box[%g,%g;%g,%g;#00000070]"):format(LEFT, TOP, SIDE, SIDE),
		("image[%.3f,%.3f;%.3f,%.3f;%s]")
			:format(left, top, width * unit, length * unit, escape("[png:" .. core.encode_base64(png))),
		names and ("label[%g,11.4;%s]"):format(LEFT, escape("© OpenStreetMap contributors, ODbL")) or "",
		("button_exit[17.5,10.7;2.5,0.8;close;%s]"):format(escape(S("Close"))),
	}
	shown[name] = places_of(names, 1.3 * PIN / unit)
	for number, place in ipairs(shown[name]) do
		local x, y = on_chart(place.feet)
		local row, label = TOP + 0.3 + number * ROW, escape(shortened(place.name))
		parts[#parts + 1] = pin(x, y, BLUE, number) .. pin(LIST + PIN / 2, row, BLUE, number)
			.. (gazetteer.is_open_to(name)
				and ("button_exit[%g,%.2f;8.5,0.56;place_%d;%s]"):format(LIST + 0.7, row - 0.28, number, label)
				or ("label[%g,%.2f;%s]"):format(LIST + 0.7, row, label))
	end
	local is_on_it = pos.x >= min.x - 1 and pos.x <= max.x + 1 and pos.z >= min.z - 1 and pos.z <= max.z + 1
	local x, y = on_chart(pos)
	parts[#parts + 1] = (is_on_it and pin(x, y, RED) .. pin(LIST + PIN / 2, TOP + 0.2, RED) or "")
		.. ("label[%g,%g;%s]"):format(LIST + (is_on_it and 0.7 or 0), TOP + 0.2,
			escape(is_on_it and S("You are here") or S("You are not on this map.")))
	core.show_formspec(name, FORM, table.concat(parts))
end

core.register_on_player_receive_fields(failure.logged(function(player, form, fields)
	local name = player:get_player_name()
	for number, place in ipairs(form == FORM and shown[name] or {}) do
		if fields["place_" .. number] and gazetteer.is_open_to(name) then
			players.send(name, place.feet)
			core.chat_send_player(name, S("Welcome to @1.", place.name))
		end
	end
end))

core.register_on_leaveplayer(function(player)
	shown[player:get_player_name()] = nil
end)

return chart
